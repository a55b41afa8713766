-- Stores what has arrived: drops duplicates, finds each sender's session and appends to its inbox.

local DAY_MS = 86400000
local REMEMBERED_DAYS = 8 -- Meta retries for 7

-- Sets of integers this small are stored as plain arrays: about 10 bytes an id, against 165 for a key each.
local function is_duplicate(arrival)
  local today = math.floor(now / DAY_MS)
  for day = today - 1, today - REMEMBERED_DAYS, -1 do
    if redis.call('SISMEMBER', 'seen:' .. day .. ':' .. arrival.shard, arrival.digest) == 1 then return true end
  end
  local key = 'seen:' .. today .. ':' .. arrival.shard
  if redis.call('SADD', key, arrival.digest) == 0 then return true end
  redis.call('PEXPIREAT', key, (today + REMEMBERED_DAYS + 1) * DAY_MS, 'NX')
  return false
end

-- A live session keeps its id, whichever of its contact's aliases a message comes under.
local function session_of(ids)
  local chosen = ids[1]
  for _, alias in ipairs(ids) do
    local id = redis.call('GET', 'alias:' .. alias) or alias
    if redis.call('EXISTS', 'session:' .. id, 'inbox:' .. id, 'outbox:' .. id) > 0 then
      chosen = id
      break
    end
  end
  if #ids > 1 then link(ids, chosen) end
  return chosen
end

local generation = redis.call('GET', 'config:generation') or ''
local stored = {}
for index, batch in ipairs(input) do
  -- What was verified against an older configuration is refused, and its sender checks it again.
  stored[index] = batch.generation == nil or batch.generation == generation
  if stored[index] then
    for _, arrival in ipairs(batch.arrivals) do
      if not is_duplicate(arrival) then append_event(session_of(arrival.sessionIds), arrival.event) end
    end
    for _, entry in ipairs(batch.entries) do journal(entry) end
  end
end
return finish({stored = stored})
