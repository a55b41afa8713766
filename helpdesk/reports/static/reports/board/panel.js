import { follow } from "./live.js";
import { showTotals } from "./totals.js";

follow(
  () => "limit=0",
  ({ total }) => showTotals(total),
);
