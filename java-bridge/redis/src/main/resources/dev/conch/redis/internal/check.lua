-- Tries each command that Conch needs, on two keys of its own that it leaves empty.
-- Returns the names of those that are renamed, or not allowed to this user.
local hash, list = unpack(KEYS)
local refused = {}
for _, command in ipairs({
  {'TIME'},
  {'HSET', hash, 'field', 0},
  {'HINCRBY', hash, 'field', 1},
  {'HGET', hash, 'field'},
  {'HMGET', hash, 'field'},
  {'HGETALL', hash},
  {'HLEN', hash},
  {'HSCAN', hash, 0},
  {'HDEL', hash, 'field'},
  {'RPUSH', list, ''},
  {'LPOP', list},
  {'DEL', hash, list},
}) do
  local answer = redis.pcall(unpack(command))
  local problem = type(answer) == 'table' and answer.err
  if problem then
    -- The wording differs from version to version.
    if not (problem:find('Unknown %a* ?command') or problem:find("can't run this command")
        or problem:find('no permissions to run')) then
      return answer
    end
    table.insert(refused, command[1])
  end
end
return refused
