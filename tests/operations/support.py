from django.db import connection

from flowai.base import redis

_READERS = {
    b"string": lambda key: redis.client().get(key),
    b"hash": lambda key: redis.client().hgetall(key),
    b"list": lambda key: redis.client().lrange(key, 0, -1),
    b"set": lambda key: redis.client().smembers(key),
    b"zset": lambda key: redis.client().zrange(key, 0, -1),
    b"stream": lambda key: redis.client().xrange(key),
    b"none": lambda key: None,
}


def places_holding(marks, storage):
    """Searches every table, key and file, and knows nothing of what they are for."""
    contents = {f"file:{path}": path.is_file() and path.read_bytes() for path in storage.rglob("*")}
    for key in redis.client().scan_iter():
        contents[f"redis:{key.decode()}"] = _READERS[redis.client().type(key)](key)
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT whole::text FROM "{table}" whole')
            contents[table] = cursor.fetchall()
    return {place for place, content in contents.items() if any(mark in f"{place} {content}" for mark in marks)}


def contact_id(person):
    return person.session()["contactId"]


def erase(site, contact_id):
    request = site.post(f"/api/contacts/{contact_id}/erase")
    site.settle()
    assert site.get(f"/api/privacy-requests/{request['id']}")["finishedAt"]
