-- The flow worker's exchange. One call saves a session, drops its event and records all that the run caused.

local UNWRITTEN_MS = 30 * 86400000
local PACE_MS = 600000

local function index(key, id, score)
  if score then redis.call('ZADD', key, score, id) else redis.call('ZREM', key, id) end
end

local function commit(done)
  local id, key = done.id, 'session:' .. done.id
  if done.retryMs then return release('inbox', id, done.retryMs) end

  redis.call('LPOP', 'inbox:' .. id)
  if done.session then redis.call('SET', key, done.session) else redis.call('DEL', key) end
  index('timers', id, done.timerAt)
  index('sessions:frozen', id, done.frozenAt)
  if done.routerId then index('sessions:active:' .. done.routerId, id, done.activeAt) end
  link(done.aliases or {}, id)
  for _, parcel in ipairs(done.parcels or {}) do append('outbox', id, parcel) end
  for _, prompt in ipairs(done.prompts or {}) do append('prompts', id, prompt) end
  for file_id, download in pairs(done.downloads or {}) do append('downloads', file_id, download) end
  if done.pace then redis.call('SET', 'pace:' .. id, done.pace, 'PX', PACE_MS) end
  if done.entry then
    local entry_id = journal(done.entry)
    if done.mustBeWritten then redis.call('SET', 'unwritten:' .. id, entry_id, 'PX', UNWRITTEN_MS) end
  end
  if release('inbox', id) and done.session then redis.call('PEXPIREAT', key, done.expiresAt) end
end

local function describe(claim)
  claim.session = redis.call('GET', 'session:' .. claim.id) or nil
  claim.pace = redis.call('GET', 'pace:' .. claim.id) or nil
  local entry_id = redis.call('GET', 'unwritten:' .. claim.id)
  if entry_id then
    -- The journal is trimmed as it is written.
    claim.isUnwritten = #redis.call('XRANGE', 'journal', entry_id, entry_id) > 0
    if not claim.isUnwritten then redis.call('DEL', 'unwritten:' .. claim.id) end
  end
end

return exchange('inbox', commit, describe)
