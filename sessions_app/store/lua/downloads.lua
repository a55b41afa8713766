-- The download worker's exchange. This lane has a list of one item for each file, under the file's id.

local function commit(done)
  local key = 'downloads:' .. done.id
  if done.download then redis.call('LSET', key, 0, done.download) end
  if not done.retryMs then redis.call('DEL', key) end
  if done.entry then journal(done.entry) end
  release('downloads', done.id, done.retryMs)
end

return exchange('downloads', commit, function() end)
