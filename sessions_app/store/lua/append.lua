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

local function belongs_to_another(id, arrival)
  if not arrival.owner or arrival.formerIds then return false end
  local owner = redis.call('GET', 'owner:' .. id)
  return owner and owner ~= arrival.owner
end

local function live_session(aliases, arrival, taken)
  for _, alias in ipairs(aliases) do
    local id = redis.call('GET', 'alias:' .. alias) or alias
    if redis.call('EXISTS', 'session:' .. id, 'inbox:' .. id, 'outbox:' .. id) > 0 then
      if not belongs_to_another(id, arrival) then return id end
      taken[id] = true
    end
  end
end

-- A live session keeps its id, whichever of its contact's aliases a message comes under. A phone that has gone to
-- someone else leads to a session of their own.
local function session_of(arrival)
  local ids, former, taken = arrival.sessionIds, arrival.formerIds or {}, {}
  local chosen = live_session(former, arrival, taken) or live_session(ids, arrival, taken)
  for _, id in ipairs(ids) do chosen = chosen or (not taken[id] and id) end
  chosen = chosen or ids[1]
  if #ids > 1 and taken[ids[1]] and chosen ~= ids[1] then
    append_event(ids[1], string.format('{"kind":"phoneLost","id":"phone-lost","at":%.0f}', now))
  end
  for _, alias in ipairs(former) do redis.call('DEL', 'alias:' .. alias, 'owner:' .. chosen) end
  if #ids > 1 or #former > 0 then
    link(ids, chosen)
    if arrival.owner then redis.call('SET', 'owner:' .. chosen, arrival.owner, 'PX', LINK_MS) end
  end
  return chosen
end

-- Counts against each quota in turn, so that one visitor's flood does not use up their whole address's.
local function is_over_quota(batch)
  for _, quota in ipairs(batch.quotas or {}) do
    local used = redis.call('INCR', 'quota:' .. quota.key)
    if used == 1 then redis.call('PEXPIRE', 'quota:' .. quota.key, quota.ms) end
    if used > quota.limit then return true end
  end
end

-- A file has reached the contact, so what was held behind it may go.
local function stop_holding(message_id)
  local id = redis.call('GETDEL', 'awaited:' .. message_id)
  if id then hurry('outbox', id) end
end

local generation = redis.call('GET', 'config:generation') or ''
local stored, over_quota, marks = {}, {}, {}
for index, batch in ipairs(input) do
  -- What was verified against an older configuration is refused, and its sender checks it again.
  stored[index] = batch.generation == nil or batch.generation == generation
  if stored[index] and is_over_quota(batch) then
    over_quota[#over_quota + 1] = index - 1
  elseif stored[index] then
    for _, arrival in ipairs(batch.arrivals) do
      if not is_duplicate(arrival) then append_event(session_of(arrival), arrival.event) end
    end
    for _, entry in ipairs(batch.entries) do journal(entry) end
    for _, message_id in ipairs(batch.arrived or {}) do stop_holding(message_id) end
    for _, trouble in ipairs(batch.troubles or {}) do note_trouble(trouble) end
    for _, mark in ipairs(batch.marks or {}) do marks[mark[1] .. mark[2]] = mark end
  end
end
for _, mark in pairs(marks) do redis.call('HSET', 'channel:' .. mark[1], mark[2], now) end
return finish({stored = stored, overQuota = over_quota})
