-- Gives LuaJIT's FFI the declarations in libpredict's own headers. They need no preprocessor:
-- leaving out its lines is enough.
local ffi = require("ffi")

---@param folder string Holds the headers.
---@param names string[] Each after those that it includes.
return function(folder, names)
    for _, name in ipairs(names) do
        local file = assert(io.open(folder .. "/" .. name .. ".h"))
        local text = file:read("*a")
        file:close()
        text = text:gsub("\\\r?\n", ""):gsub("#ifdef __cplusplus.-#endif", "")
        ffi.cdef((text:gsub("\n#[^\n]*", ""):gsub("PRED_API ", "")))
    end
end
