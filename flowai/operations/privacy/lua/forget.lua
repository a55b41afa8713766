-- Removes a session and all that is kept under its id. Taking the other lanes' leases voids the work that is in hand.

local id = input.id
if not holds_lease('inbox', input) then return cmsgpack.pack(false) end

local function drop(lane, name)
  redis.call('DEL', lane .. ':' .. name)
  release(lane, name)
end

local function names_the_chat(item)
  return string.find(item, '"chatId":"' .. input.chatId .. '"', 1, true)
end

drop('outbox', id)
drop('prompts', id)
drop('prompts', 'aside:' .. id)
for _, file_id in ipairs(redis.call('ZRANGE', 'ready:downloads', 0, -1)) do
  if names_the_chat(redis.call('LINDEX', 'downloads:' .. file_id, 0) or '') then drop('downloads', file_id) end
end

-- Of what waits behind the erasure, only what can begin a new conversation stays.
for _, event in ipairs(redis.call('LRANGE', 'inbox:' .. id, 1, -1)) do
  local kind = string.match(event, '^{"kind":"(%a+)"')
  local is_for_a_new_chat = (kind == 'say' or kind == 'start') and not names_the_chat(event)
  if not (kind == 'messageReceived' or kind == 'erase' or is_for_a_new_chat) then
    redis.call('LREM', 'inbox:' .. id, -1, event)
  end
end

for _, prefix in ipairs({'session:', 'pace:', 'unwritten:', 'owner:'}) do redis.call('DEL', prefix .. id) end
for _, index in ipairs({'timers', 'sessions:frozen', 'sessions:active:' .. input.routerId}) do
  redis.call('ZREM', index, id)
end
redis.call('HDEL', 'booked', id)
redis.call('SREM', 'parked:' .. input.channelId, id)

local channel = 'channel:' .. input.channelId
for _, address in ipairs(input.addresses) do
  local alias = input.prefix .. address
  local target = redis.call('GET', 'alias:' .. alias) or alias
  -- A phone that has changed hands leads to someone else's session.
  if redis.call('EXISTS', 'session:' .. target) == 0 then
    redis.call('DEL', 'alias:' .. alias, 'owner:' .. alias, 'pace:' .. alias, 'unwritten:' .. alias)
  end
  for _, action in ipairs({'hello', 'say', 'file'}) do
    redis.call('DEL', 'quota:' .. input.channelId .. ':' .. action .. ':' .. address)
  end
  if string.find(redis.call('HGET', channel, 'error') or '', address, 1, true) then redis.call('HDEL', channel, 'error') end
end

redis.call('SET', input.tombstone, 1, 'PX', LINK_MS)
return cmsgpack.pack(true)
