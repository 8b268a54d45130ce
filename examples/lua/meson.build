lua_client = files('client.lua')
