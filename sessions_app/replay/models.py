from django.db import models


class Tally(models.Model):
    """How often one thing happened at one block in one hour. It holds nothing of any contact."""

    flow_id = models.TextField()
    version_id = models.UUIDField()
    hour = models.DateTimeField()
    block_id = models.TextField()
    what = models.TextField()
    """`entered`, `failed`, `resting`, or the way out: `default`, `exception`, `global:0`, `condition:0`."""
    target = models.TextField(blank=True)
    count = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["flow_id", "hour", "version_id", "block_id", "what", "target"], name="one_tally_per_thing"
            )
        ]
        indexes = [models.Index(fields=["hour"], name="tally_by_hour")]

    def __str__(self) -> str:
        return f"{self.block_id} {self.what}"


class TallyCursor(models.Model):
    """One row: the last trace counted. It moves in the transaction that counts, hence exactly once."""

    position = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.position)
