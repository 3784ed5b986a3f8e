-- Records how long ago a node saw each user, by Redis's clock, and sweeps out those who went offline.
-- Returns 1 if Redis has lost what that node reported before.
local online, marker, timeout = KEYS[1], KEYS[2], tonumber(ARGV[1])
local time = redis.call('TIME')
local now, ttl = time[1] * 1000000 + time[2], math.ceil(timeout / 1000) + 10000

local intact = redis.call('EXISTS', online, marker) == 2
for i = 2, #ARGV, 2 do
  local user, age = ARGV[i], tonumber(ARGV[i + 1])
  redis.call('ZADD', online, 'GT', now - age, user)
end
redis.call('ZREMRANGEBYSCORE', online, '-inf', now - timeout)
redis.call('PEXPIRE', online, ttl)
redis.call('SET', marker, 1, 'PX', 10000)
return intact and 0 or 1
