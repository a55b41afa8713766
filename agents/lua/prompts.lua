-- The agent worker's exchange. One call drops a prompt and hands its result to the session, so a step counts once.

-- Work that must not hold up a session's next answer waits in a list of its own. No session's id starts like this.
local ASIDE = 'aside:'

local function session_of(id)
  return string.sub(id, 1, #ASIDE) == ASIDE and string.sub(id, #ASIDE + 1) or id
end

local function commit(done)
  local key = 'prompts:' .. done.id
  if done.prompt then
    redis.call('LSET', key, 0, done.prompt)
  elseif not done.retryMs then
    local prompt = redis.call('LPOP', key)
    if prompt and done.goesAside then append('prompts', ASIDE .. done.id, prompt) end
  end
  if done.event then append_event(session_of(done.id), done.event) end
  if done.entry then journal(done.entry) end
  release('prompts', done.id, done.retryMs)
end

local function describe(claim)
  local id = session_of(claim.id)
  claim.session = redis.call('GET', 'session:' .. id) or nil
  claim.isAside = id ~= claim.id
  claim.hasNews = redis.call('EXISTS', 'inbox:' .. id) == 1
end

return exchange('prompts', commit, describe)
