-- Drops from an index the ids whose session has expired. Returns how many it dropped.

local dropped = 0
for _, id in ipairs(input.ids) do
  if redis.call('EXISTS', 'session:' .. id) == 0 then dropped = dropped + redis.call('ZREM', input.index, id) end
end
return cmsgpack.pack(dropped)
