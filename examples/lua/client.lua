-- A game in Lua alone: a predicting client, and a room for it to join over a simulated link.
-- Usage: luajit client.lua include/pred libpredict.so libpredict-sim.so
local ffi = require("ffi")
local declare = dofile((arg[0]:gsub("client%.lua$", "declare.lua")))
assert(#arg == 3, "give the folder of headers, libpredict and libpredict-sim")
declare(arg[1], { "base", "game", "message", "step", "event", "client", "room", "transport", "wire", "sim" })
local pred, sim = ffi.load(arg[2]), ffi.load(arg[3])

ffi.cdef([[
typedef struct { pred_vec2 position, velocity; } Body;
typedef struct { float move; } Input;
]])
local BODY = 0

---@param step ffi.cdata* A pred_step.
local function walk(step)
    local rows = pred.pred_step_rows(step, BODY)
    local bodies = ffi.cast("Body *", rows.data)
    for i = 0, rows.count - 1 do
        local input = ffi.cast("const Input *", pred.pred_step_input(step, rows.entities[i]))
        bodies[i].velocity.x = 5 * input.move
        bodies[i].position.x = bodies[i].position.x + 5 * input.move * pred.pred_step_delta(step)
    end
end

---What the PRED_FIELD macro gives.
---@param struct string
---@param name string
---@param member_type string
---@param kind integer A pred_type.
---@return table
local function field(struct, name, member_type, kind)
    return { name = name, offset = ffi.offsetof(struct, name), size = ffi.sizeof(member_type), type = kind }
end

-- The library keeps pointers to these, so they must stay out of the collector's reach.
local body_fields = ffi.new("pred_field[2]", {
    field("Body", "position", "pred_vec2", pred.PRED_POSITION2),
    field("Body", "velocity", "pred_vec2", pred.PRED_VELOCITY2),
})
local input_fields = ffi.new("pred_field[1]", { field("Input", "move", "float", pred.PRED_FLOAT) })
local traits = ffi.new("pred_trait[1]", { { layout = { "Body", body_fields, 2, ffi.sizeof("Body") } } })
local systems = ffi.new("pred_system[1]", { { name = "walk", run = walk } })

---A struct with its defaults.
---@param library ffi.namespace*
---@param name string
---@return ffi.cdata*
local function defaults(library, name, ...)
    local struct = ffi.new(name)
    library[name .. "_init"](struct, ffi.sizeof(struct), ...)
    return struct
end

---Calls a function whose last two arguments are a new handle and an error.
---@param name string The handle's type.
---@param make function
---@return ffi.cdata*
local function create(name, make, ...)
    local handle, failure = ffi.new(name .. " *[1]"), ffi.new("pred_error")
    local arguments = { ... }
    table.insert(arguments, handle)
    table.insert(arguments, failure)
    assert(make(unpack(arguments)) == pred.PRED_OK, ffi.string(failure.message))
    return handle[0]
end

local game = defaults(pred, "pred_game")
game.traits, game.trait_count = traits, 1
game.systems, game.system_count = systems, 1
game.input = { "Input", input_fields, 1, ffi.sizeof("Input") }

local link_config = defaults(sim, "pred_sim_config")
link_config.conditions.round_trip_ms = 150
local link = create("pred_sim", sim.pred_sim_create, link_config)

local room_config = defaults(pred, "pred_room_config", game)
room_config.hooks.join = function(room, player)
    return pred.pred_room_spawn(room, ffi.new("pred_role", player, player)) == pred.PRED_OK
        and pred.pred_room_set(room, player, BODY, ffi.new("Body")) == pred.PRED_OK
end
local room = create("pred_room", pred.pred_room_listen, room_config,
    defaults(pred, "pred_listen_config", sim.pred_sim_server(link)))
local client = create("pred_client", pred.pred_client_connect, defaults(pred, "pred_client_config", game),
    defaults(pred, "pred_connect_config", sim.pred_sim_client(link, 0)))

local frame = 0
local event = ffi.new("pred_event", ffi.sizeof("pred_event"))

---@param frames integer
---@param move number
local function play(frames, move)
    for _ = 1, frames do
        frame = frame + 1
        pred.pred_room_update(room, frame * 16666667)
        pred.pred_client_set_input(client, ffi.new("Input", move))
        pred.pred_client_update(client, frame * 16666667)
        while pred.pred_client_next_event(client, event) do
            if event.kind == pred.PRED_EVENT_CORRECTION then
                print(("corrected by %.1f m"):format(event.correction.error_m))
            end
        end
    end
    local me, drawn = pred.pred_client_player(client), ffi.new("Body")
    assert(pred.pred_client_drawn(client, me, BODY, drawn) == pred.PRED_OK)
    local actual = ffi.cast("const Body *", pred.pred_room_get(room, me, BODY))
    print(("drawn at %.1f m, in the room at %.1f m"):format(drawn.position.x, actual.position.x))
end
jit.off(play) -- Compiled code may not call C that calls back into Lua.

play(120, 0)
play(60, 1)
play(60, 0)
pred.pred_room_set(room, pred.pred_client_player(client), BODY, ffi.new("Body", { { 3, 0 } }))
play(60, 0)

pred.pred_client_destroy(client)
pred.pred_room_destroy(room)
sim.pred_sim_destroy(link)
