-- The delivery worker's exchange. Only the head of an outbox is ever sent, which keeps a contact's replies in order.

local PROBE_MS, PARKED_MS = 15000, 60000
-- A send may leave this much before or after its turn.
local EARLY_MS, LATE_MS = 10, 100
-- How long what follows a file waits to hear that it was delivered. A number that gets no statuses would wait in vain.
local HOLD_MS, BLIND_HOLD_MS = 10000, 2000
local ECHO_MS = 2 * 86400000

local function pause(id, trouble)
  local key = 'channel:' .. trouble.channel
  if redis.call('HSETNX', key, 'pausedAt', now) == 1 then redis.call('HSET', key, 'probeAt', now + PROBE_MS) end
  redis.call('HSET', key, 'pausedIn', trouble.pausedIn, 'pauseCode', trouble.code)
  redis.call('SADD', 'channels:paused', trouble.channel)
  redis.call('SADD', 'parked:' .. trouble.channel, id)
  release('outbox', id, PROBE_MS)
end

local function hold(id, file)
  local ms = redis.call('HEXISTS', 'channel:' .. file.channel, 'statusAt') == 1 and HOLD_MS or BLIND_HOLD_MS
  redis.call('SET', 'awaited:' .. file.messageId, id, 'PX', ms)
  -- Even for an empty outbox: the next message may be a moment away.
  redis.call('ZADD', 'ready:outbox', now + ms, id)
end

local function commit(done)
  local key = 'outbox:' .. done.id
  if done.parcel then
    redis.call('LSET', key, 0, done.parcel)
  elseif done.isOver then
    redis.call('LPOP', key)
  end
  if done.entry then journal(done.entry) end
  if done.echo then redis.call('SET', done.echo, 1, 'PX', ECHO_MS) end
  if done.trouble then note_trouble(done.trouble) end
  if done.trouble and done.trouble.pausedIn then return pause(done.id, done.trouble) end
  if done.resumes then resume(done.resumes) end
  release('outbox', done.id, done.retryMs)
  if done.awaits then hold(done.id, done.awaits) end
end

local channels = {}

local function channel_state(id)
  if not channels[id] then
    local stored = redis.call('HMGET', 'channel:' .. id, 'nextAt', 'probeAt')
    channels[id] = {next_at = tonumber(stored[1]) or 0, probe_at = tonumber(stored[2])}
  end
  return channels[id]
end

-- Sends are spaced evenly. One that must wait books its turn, so a long queue is gone through once and in order.
local function turn_of(id, channel, per_second)
  local booked = tonumber(redis.call('HGET', 'booked', id))
  if booked then
    redis.call('HDEL', 'booked', id)
    -- Turns that were missed, as during a restart, must not all be taken at once.
    if booked <= now and booked >= now - LATE_MS then return nil end
  end
  local turn = math.max(channel.next_at, now)
  channel.next_at, channel.has_moved = turn + 1000 / per_second, true
  if turn <= now + EARLY_MS then return nil end
  redis.call('HSET', 'booked', id, math.floor(turn))
  return math.floor(turn)
end

-- Returns when to look at this outbox again, if its head may not go now.
local function describe(claim)
  local per_second, channel_id = string.match(claim.item, '^{"perSecond":(%d+),"outgoing":{"id":"[^"]*","channelId":(%d+)')
  if not per_second then return nil end
  local channel = channel_state(channel_id)
  if not channel.probe_at then return turn_of(claim.id, channel, tonumber(per_second)) end
  if now < channel.probe_at then
    redis.call('SADD', 'parked:' .. channel_id, claim.id)
    return now + PARKED_MS
  end
  -- One message now and then finds out whether a paused channel has been mended at Meta's end.
  channel.probe_at, claim.isProbe = now + PROBE_MS, true
  redis.call('HSET', 'channel:' .. channel_id, 'probeAt', channel.probe_at)
end

local result = exchange('outbox', commit, describe)
for id, channel in pairs(channels) do
  if channel.has_moved then redis.call('HSET', 'channel:' .. id, 'nextAt', string.format('%.3f', channel.next_at)) end
end
return result
