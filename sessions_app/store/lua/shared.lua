-- Put before each of the other scripts.
--
-- A lane, such as "inbox" or "outbox", is one list per session, `{lane}:{sessionId}`, and the sorted set `ready:{lane}`
-- of the sessions whose list is not empty, scored by when a worker may take them. A lease moves that time forward, so
-- the work of a dead worker becomes ready again by itself.

local input = cmsgpack.unpack(ARGV[1])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local RING_EVERY_MS = 1000
local ALERT_EVERY_MS = 3600000
local LINK_MS = 31 * 86400000 -- longer than any session can be idle
local SUSPECT_GAP_MS, DEATHS_BEFORE_PARKING = 100, 6
local stirred, bells = {}, {}

-- Asks the caller to send a Celery task.
local function ring(work)
  if redis.call('SET', 'rung:' .. work, 1, 'NX', 'PX', RING_EVERY_MS) then bells[#bells + 1] = work end
end

local function append(lane, id, item)
  redis.call('RPUSH', lane .. ':' .. id, item)
  if redis.call('ZADD', 'ready:' .. lane, 'NX', now, id) == 1 then stirred[lane] = true end
end

local function append_event(id, event)
  append('inbox', id, event)
  -- A timely answer must not find its session gone after waiting in a backlog.
  redis.call('PERSIST', 'session:' .. id)
end

local function link(aliases, id)
  for _, alias in ipairs(aliases) do redis.call('SET', 'alias:' .. alias, id, 'PX', LINK_MS) end
end

local function journal(entry)
  stirred.journal = true
  return redis.call('XADD', 'journal', '*', 'entry', entry)
end

local function holds_lease(lane, done)
  return redis.call('HGET', 'leases:' .. lane, done.id) == done.token
end

-- Returns whether the session's list is empty.
local function release(lane, id, delay_ms)
  redis.call('HDEL', 'leases:' .. lane, id)
  redis.call('HDEL', 'deaths:' .. lane, id)
  if redis.call('EXISTS', lane .. ':' .. id) == 0 then
    redis.call('ZREM', 'ready:' .. lane, id)
    return true
  end
  redis.call('ZADD', 'ready:' .. lane, now + (delay_ms or 0), id)
  return false
end

-- Ends a wait early. The time of a session that is leased is its lease's, and stays.
local function hurry(lane, id)
  if redis.call('HEXISTS', 'leases:' .. lane, id) == 0 and redis.call('ZADD', 'ready:' .. lane, 'XX', 'CH', now, id) == 1 then
    stirred[lane] = true
  end
end

local function note_trouble(trouble)
  local key = 'channel:' .. trouble.channel
  redis.call('HSET', key, 'errorAt', now, 'errorCode', trouble.code, 'error', trouble.detail)
  local alerted = 'alerted:' .. trouble.channel .. ':' .. trouble.code .. (trouble.pausedIn and ':paused' or '')
  if trouble.alert and redis.call('SET', alerted, 1, 'NX', 'PX', ALERT_EVERY_MS) then journal(trouble.alert) end
end

local function resume(channel)
  redis.call('HDEL', 'channel:' .. channel, 'pausedAt', 'pausedIn', 'pauseCode', 'probeAt')
  redis.call('SREM', 'channels:paused', channel)
  for _, id in ipairs(redis.call('SMEMBERS', 'parked:' .. channel)) do hurry('outbox', id) end
  redis.call('DEL', 'parked:' .. channel)
end

local function first_due(lane)
  return tonumber(redis.call('ZRANGE', 'ready:' .. lane, 0, 0, 'WITHSCORES')[2])
end

-- A task that is still running listens for new work, so Celery is needed only when none does.
local function finish(result)
  for work in pairs(stirred) do
    if redis.call('PUBLISH', 'bell:' .. work, '') == 0 then ring(work) end
  end
  result.bells = bells
  return cmsgpack.pack(result)
end

-- An item that kills its worker takes the rest of its batch with it, so those that have been through two deaths are
-- tried apart. Returns how many the item has been through, and a later time if this is not its turn.
local function deaths_of(lane, id)
  local abandoned = redis.call('HDEL', 'leases:' .. lane, id)
  local deaths = abandoned == 1 and redis.call('HINCRBY', 'deaths:' .. lane, id, 1)
    or tonumber(redis.call('HGET', 'deaths:' .. lane, id) or 0)
  local must_wait = deaths >= 2 and not redis.call('SET', 'suspect:' .. lane, 1, 'NX', 'PX', SUSPECT_GAP_MS)
  return deaths, must_wait and now + SUSPECT_GAP_MS
end

-- Keeps the item in PostgreSQL for a supervisor, and gets the contact to a person.
local function park(lane, id, item)
  redis.call('LPOP', lane .. ':' .. id)
  journal(cjson.encode({at = now, channelId = 0, sessionId = id, parked = item}))
  if (lane == 'inbox' or lane == 'prompts') and not string.find(item, '^{"kind":"runCrashed"') then
    append_event(id, '{"kind":"runCrashed","id":"parked-' .. now .. '","at":' .. now .. '}')
  end
  release(lane, id)
end

local function lease(lane, id, describe)
  local item = redis.call('LINDEX', lane .. ':' .. id, 0)
  if not item then
    release(lane, id)
    return nil
  end
  local deaths, later = deaths_of(lane, id)
  if deaths >= DEATHS_BEFORE_PARKING then return park(lane, id, item) end
  local claim = {id = id, token = input.token, item = item, deaths = deaths}
  later = later or describe(claim)
  redis.call('ZADD', 'ready:' .. lane, later or now + input.leaseMs, id)
  if later then return nil end
  redis.call('HSET', 'leases:' .. lane, id, input.token)
  return claim
end

-- A worker's one round trip: commits what it has finished, renews what it still holds, and leases more.
-- `describe` adds to a claim, or puts it off by returning a later time.
local function exchange(lane, commit, describe)
  for _, done in ipairs(input.finished) do
    if holds_lease(lane, done) then commit(done) end
  end
  for _, held in ipairs(input.renew) do
    if holds_lease(lane, held) then redis.call('ZADD', 'ready:' .. lane, now + input.leaseMs, held.id) end
  end
  local claims = {}
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', 'ready:' .. lane, '-inf', now, 'LIMIT', 0, input.room)) do
    claims[#claims + 1] = lease(lane, id, describe)
  end
  local due = first_due(lane)
  -- More is ready than this worker took, so another may share it.
  if due and due <= now then ring(lane) end
  return finish({
    claims = claims,
    waitMs = due and math.max(due - now, 0),
    generation = redis.call('GET', 'config:generation') or '',
  })
end
