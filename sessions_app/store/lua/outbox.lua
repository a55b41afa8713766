-- The delivery worker's exchange. Only the head of an outbox is ever sent, which keeps a contact's replies in order.

local function commit(done)
  local key = 'outbox:' .. done.id
  if done.parcel then
    redis.call('LSET', key, 0, done.parcel)
  elseif done.isOver then
    redis.call('LPOP', key)
  end
  if done.entry then journal(done.entry) end
  release('outbox', done.id, done.retryMs)
end

return exchange('outbox', commit, function() end)
