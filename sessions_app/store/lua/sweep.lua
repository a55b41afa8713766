-- Turns due timers into events, and wakes whatever work has been left waiting.

local TIMERS_AT_ONCE = 1000
local NEGLECT_MS = 1000

local timers = redis.call('ZRANGEBYSCORE', 'timers', '-inf', now, 'WITHSCORES', 'LIMIT', 0, TIMERS_AT_ONCE)
for index = 1, #timers, 2 do
  local id, at = timers[index], timers[index + 1]
  append_event(id, '{"kind":"timerDue","id":"timer-' .. at .. '","at":' .. at .. '}')
  redis.call('ZREM', 'timers', id)
end

for _, channel in ipairs(redis.call('SMEMBERS', 'channels:paused')) do
  if redis.call('HGET', 'channel:' .. channel, 'pausedIn') ~= redis.call('GET', 'config:generation') then resume(channel) end
end

for _, lane in ipairs(input.lanes) do
  local due = first_due(lane)
  if due and due <= now then
    stirred[lane] = true
    -- Whoever listens is stuck or swamped.
    if due <= now - NEGLECT_MS then ring(lane) end
  end
end

local oldest = redis.call('XRANGE', 'journal', '-', '+', 'COUNT', 1)[1]
if oldest and tonumber(string.match(oldest[1], '%d+')) <= now - NEGLECT_MS then
  stirred.journal = true
  ring('journal')
end

return finish({hasMore = #timers == 2 * TIMERS_AT_ONCE})
