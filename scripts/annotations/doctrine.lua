---@meta
-- Generated from the description of the API.

--- Declares a doctrine. A script returns one, and may declare others before it, to use as steps or to give to subordinates.
---@param declaration Doctrine # value
---@return Doctrine
function doctrine(declaration) end

--- Parameters, such as `param.duration "how long to fight" :default "90s"`.
param = {}

---@class (exact) param.point.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a point. A line or an area stands for its middle.
---@param about? string|param.point.arguments # text; what it is for
---@param default? any|param.point.arguments # any
---@return Param
function param.point(about, default) end

---@class (exact) param.line.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a line, or a list of points.
---@param about? string|param.line.arguments # text; what it is for
---@param default? any|param.line.arguments # any
---@return Param
function param.line(about, default) end

---@class (exact) param.area.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares an area, or a list of its corners.
---@param about? string|param.area.arguments # text; what it is for
---@param default? any|param.area.arguments # any
---@return Param
function param.area(about, default) end

---@class (exact) param.place.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a point, a line or an area.
---@param about? string|param.place.arguments # text; what it is for
---@param default? any|param.place.arguments # any
---@return Param
function param.place(about, default) end

---@class (exact) param.unit.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a unit, given by its name.
---@param about? string|param.unit.arguments # text; what it is for
---@param default? any|param.unit.arguments # any
---@return Param
function param.unit(about, default) end

---@class (exact) param.contact.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a contact, which only a doctrine can give.
---@param about? string|param.contact.arguments # text; what it is for
---@param default? any|param.contact.arguments # any
---@return Param
function param.contact(about, default) end

---@class (exact) param.duration.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a time such as "90s", which the script sees in seconds.
---@param about? string|param.duration.arguments # text; what it is for
---@param default? any|param.duration.arguments # any
---@return Param
function param.duration(about, default) end

---@class (exact) param.distance.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a length such as "2km", which the script sees in metres.
---@param about? string|param.distance.arguments # text; what it is for
---@param default? any|param.distance.arguments # any
---@return Param
function param.distance(about, default) end

---@class (exact) param.speed.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a speed such as "20km/h", which the script sees in metres a second.
---@param about? string|param.speed.arguments # text; what it is for
---@param default? any|param.speed.arguments # any
---@return Param
function param.speed(about, default) end

---@class (exact) param.angle.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares an angle such as 270 or "west", which the script sees in degrees.
---@param about? string|param.angle.arguments # text; what it is for
---@param default? any|param.angle.arguments # any
---@return Param
function param.angle(about, default) end

---@class (exact) param.share.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a share such as "50%", which the script sees from 0 to 1.
---@param about? string|param.share.arguments # text; what it is for
---@param default? any|param.share.arguments # any
---@return Param
function param.share(about, default) end

---@class (exact) param.number.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a number.
---@param about? string|param.number.arguments # text; what it is for
---@param default? any|param.number.arguments # any
---@return Param
function param.number(about, default) end

---@class (exact) param.count.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a whole number, from 0.
---@param about? string|param.count.arguments # text; what it is for
---@param default? any|param.count.arguments # any
---@return Param
function param.count(about, default) end

---@class (exact) param.boolean.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares true or false.
---@param about? string|param.boolean.arguments # text; what it is for
---@param default? any|param.boolean.arguments # any
---@return Param
function param.boolean(about, default) end

---@class (exact) param.text.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares text.
---@param about? string|param.text.arguments # text; what it is for
---@param default? any|param.text.arguments # any
---@return Param
function param.text(about, default) end

---@class (exact) param.choice.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares one of the words given to `:of`.
---@param about? string|param.choice.arguments # text; what it is for
---@param default? any|param.choice.arguments # any
---@return Param
function param.choice(about, default) end

---@class (exact) param.list.arguments
---@field about? string # text; what it is for
---@field default? any # any

--- Declares a list, of the type given to `:of`.
---@param about? string|param.list.arguments # text; what it is for
---@param default? any|param.list.arguments # any
---@return Param
function param.list(about, default) end

--- A parameter. It must be given, unless it has a default or is optional.
---@class Param
local Param = {}

--- Gives it a default, written as in a scenario.
---@param value any # any
---@return Param
function Param:default(value) end

--- Lets it be left out; it is then nil.
---@return Param
function Param:optional() end

--- Has `opfor check` make sure that the unit can get there.
---@return Param
function Param:goal() end

--- Gives a choice its words, or a list the type of its items.
---@param what string|(string)[] # list of texts
---@return Param
function Param:of(what) end

--- The unit that a doctrine's functions are given. Tasks join its queue, which ends in the event `done` or `failed`.
---@class OwnUnit: Unit
---@field params table<string, any> # The doctrine's parameters, by name. Quantities are in metres, seconds and degrees.
---@field mem table # What the doctrine remembers: up to 2000 numbers, texts, booleans, places, units, contacts and tables of those.
---@field state string # The name of the state that this function belongs to.
local OwnUnit = {}

--- Returns the seconds since the exercise began.
---@return number
function OwnUnit:time() end

--- Returns the seconds spent in this state, not counting interruptions.
---@return number
function OwnUnit:time_in_state() end

--- Writes an event that holds the text. So does print.
---@param text? any # any; or any plain data
function OwnUnit:log(text) end

--- Scores a list of rules, each `{ choose = VALUE, score = NUMBER or function(unit), why = TEXT }`, and returns the choice of the highest above 0, or nil. The first wins a tie. An event records the winner and every score.
---@param rules { choose: any, score: any, why: string? }[] # value
---@return any
function OwnUnit:decide(rules) end

---@class (exact) OwnUnit.move_to.arguments
---@field to? Where|Where[] # line; where to go
---@field facing? Where # point; where the threat is
---@field reverse? boolean # boolean; back up, keeping the front to the enemy
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Goes to a point, or through the points of a line or a list.
---@param to Where|Where[]|OwnUnit.move_to.arguments # line; where to go
---@param facing? Where|OwnUnit.move_to.arguments # point; where the threat is
---@param reverse? boolean|OwnUnit.move_to.arguments # boolean; back up, keeping the front to the enemy
---@param speed? number|string|OwnUnit.move_to.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.move_to.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.move_to.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.move_to.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:move_to(to, facing, reverse, speed, formation, by, altitude) end

---@class (exact) OwnUnit.follow_route.arguments
---@field route? Where|Where[] # line; the way to go
---@field facing? Where # point; where the threat is
---@field reverse? boolean # boolean; back up, keeping the front to the enemy
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Goes through the points of a line or a list; the same as move_to.
---@param route Where|Where[]|OwnUnit.follow_route.arguments # line; the way to go
---@param facing? Where|OwnUnit.follow_route.arguments # point; where the threat is
---@param reverse? boolean|OwnUnit.follow_route.arguments # boolean; back up, keeping the front to the enemy
---@param speed? number|string|OwnUnit.follow_route.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.follow_route.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.follow_route.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.follow_route.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:follow_route(route, facing, reverse, speed, formation, by, altitude) end

---@class (exact) OwnUnit.follow.arguments
---@field unit? Unit|string # unit; whom to follow
---@field distance? number|string # distance; to keep behind
---@field duration? number|string # duration
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Keeps behind a friendly unit, for a time or else until that has finished its tasks.
---@param unit Unit|string|OwnUnit.follow.arguments # unit; whom to follow
---@param distance? number|string|OwnUnit.follow.arguments # distance; to keep behind
---@param duration? number|string|OwnUnit.follow.arguments # duration
---@param speed? number|string|OwnUnit.follow.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.follow.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.follow.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.follow.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:follow(unit, distance, duration, speed, formation, by, altitude) end

---@class (exact) OwnUnit.hold.arguments
---@field duration? number|string # duration

--- Halts, and is done once stopped and the time has passed.
---@param duration? number|string|OwnUnit.hold.arguments # duration
function OwnUnit:hold(duration) end

--- Is done after a time.
---@param duration number|string # duration; how long
function OwnUnit:wait(duration) end

--- Turns every member towards a place.
---@param facing Where # point; what to face
function OwnUnit:face(facing) end

---@class (exact) OwnUnit.take_cover.arguments
---@field facing? Where # point; where the threat is
---@field stance? "hidden"|"hull-down"|"overwatch" # one of hidden, hull-down, overwatch; out of the threat's sight, seeing it over a crest, or seeing it from concealment; by default hull-down
---@field radius? number|string # distance; how far to look for positions
---@field reverse? boolean # boolean; back up, keeping the front to the enemy
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Sends each member to the best position nearby, against facing or else the nearest contact.
---@param facing? Where|OwnUnit.take_cover.arguments # point; where the threat is
---@param stance? "hidden"|"hull-down"|"overwatch"|OwnUnit.take_cover.arguments # one of hidden, hull-down, overwatch; out of the threat's sight, seeing it over a crest, or seeing it from concealment; by default hull-down
---@param radius? number|string|OwnUnit.take_cover.arguments # distance; how far to look for positions
---@param reverse? boolean|OwnUnit.take_cover.arguments # boolean; back up, keeping the front to the enemy
---@param speed? number|string|OwnUnit.take_cover.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.take_cover.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.take_cover.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.take_cover.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:take_cover(facing, stance, radius, reverse, speed, formation, by, altitude) end

---@class (exact) OwnUnit.occupy.arguments
---@field at? Where # point; where
---@field facing? Where # point; where the threat is
---@field stance? "hidden"|"hull-down"|"overwatch" # one of hidden, hull-down, overwatch; out of the threat's sight, seeing it over a crest, or seeing it from concealment; by default hull-down
---@field radius? number|string # distance; how far to look for positions
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Goes to a place, and there takes positions that see facing.
---@param at Where|OwnUnit.occupy.arguments # point; where
---@param facing? Where|OwnUnit.occupy.arguments # point; where the threat is
---@param stance? "hidden"|"hull-down"|"overwatch"|OwnUnit.occupy.arguments # one of hidden, hull-down, overwatch; out of the threat's sight, seeing it over a crest, or seeing it from concealment; by default hull-down
---@param radius? number|string|OwnUnit.occupy.arguments # distance; how far to look for positions
---@param speed? number|string|OwnUnit.occupy.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.occupy.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.occupy.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.occupy.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:occupy(at, facing, stance, radius, speed, formation, by, altitude) end

---@class (exact) OwnUnit.engage.arguments
---@field target? Where|Where[] # target; a contact or an area
---@field duration? number|string # duration; at most
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Fights a contact, those in an area or any, whatever the rules of engagement, and closes in if it must.
---@param target? Where|Where[]|OwnUnit.engage.arguments # target; a contact or an area
---@param duration? number|string|OwnUnit.engage.arguments # duration; at most
---@param speed? number|string|OwnUnit.engage.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.engage.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.engage.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.engage.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:engage(target, duration, speed, formation, by, altitude) end

---@class (exact) OwnUnit.suppress.arguments
---@field at? Where # point; where
---@field duration? number|string # duration
---@field radius? number|string # distance
---@field rounds? number # count; for each gun

--- Fires the unit's own weapons at the ground about a point.
---@param at Where|OwnUnit.suppress.arguments # point; where
---@param duration? number|string|OwnUnit.suppress.arguments # duration
---@param radius? number|string|OwnUnit.suppress.arguments # distance
---@param rounds? number|OwnUnit.suppress.arguments # count; for each gun
function OwnUnit:suppress(at, duration, radius, rounds) end

---@class (exact) OwnUnit.call_for_fire.arguments
---@field at? Where|Where[] # target; a contact or a place
---@field rounds? number # count; for each gun
---@field guns? Unit|string # unit; by default, the side's nearest free guns in range
---@field radius? number|string # distance; over which to spread the rounds

--- Has guns shell a point or a contact, and is done when they have fired.
---@param at Where|Where[]|OwnUnit.call_for_fire.arguments # target; a contact or a place
---@param rounds? number|OwnUnit.call_for_fire.arguments # count; for each gun
---@param guns? Unit|string|OwnUnit.call_for_fire.arguments # unit; by default, the side's nearest free guns in range
---@param radius? number|string|OwnUnit.call_for_fire.arguments # distance; over which to spread the rounds
function OwnUnit:call_for_fire(at, rounds, guns, radius) end

---@class (exact) OwnUnit.smoke.arguments
---@field at? Where # point; what to screen
---@field rounds? number # count; for each gun
---@field guns? Unit|string # unit; by default, its own or the nearest
---@field facing? Where # point; where the threat is

--- Throws smoke grenades or, given a point, has guns screen it.
---@param at? Where|OwnUnit.smoke.arguments # point; what to screen
---@param rounds? number|OwnUnit.smoke.arguments # count; for each gun
---@param guns? Unit|string|OwnUnit.smoke.arguments # unit; by default, its own or the nearest
---@param facing? Where|OwnUnit.smoke.arguments # point; where the threat is
function OwnUnit:smoke(at, rounds, guns, facing) end

---@class (exact) OwnUnit.breach.arguments
---@field to? Where # point; a point beyond the obstacle
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Clears a lane through the obstacle between the unit and a point.
---@param to Where|OwnUnit.breach.arguments # point; a point beyond the obstacle
---@param speed? number|string|OwnUnit.breach.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.breach.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.breach.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.breach.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:breach(to, speed, formation, by, altitude) end

---@class (exact) OwnUnit.mount.arguments
---@field unit? Unit|string # unit; the carriers; by default, those that it last left

--- Walks to another unit's carriers and boards them.
---@param unit? Unit|string|OwnUnit.mount.arguments # unit; the carriers; by default, those that it last left
function OwnUnit:mount(unit) end

--- Leaves the carriers or, given to carriers, unloads their passengers.
function OwnUnit:dismount() end

---@class (exact) OwnUnit.resupply.arguments
---@field unit? Unit|string # unit; by default, the side's nearest supplies
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Goes to supplies, and refills and repairs. Given to suppliers, it serves the other unit.
---@param unit? Unit|string|OwnUnit.resupply.arguments # unit; by default, the side's nearest supplies
---@param speed? number|string|OwnUnit.resupply.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.resupply.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.resupply.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.resupply.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:resupply(unit, speed, formation, by, altitude) end

---@class (exact) OwnUnit.orbit.arguments
---@field at? Where # point; the centre
---@field radius? number|string # distance
---@field duration? number|string # duration
---@field speed? number|string # speed; by default, the equipment's cruising speed
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@field by? "fastest"|"road"|"concealed" # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@field altitude? number|string # distance; for aircraft, above the ground; 0 lands a helicopter

--- Circles a point, for a time or else for one lap.
---@param at Where|OwnUnit.orbit.arguments # point; the centre
---@param radius? number|string|OwnUnit.orbit.arguments # distance
---@param duration? number|string|OwnUnit.orbit.arguments # duration
---@param speed? number|string|OwnUnit.orbit.arguments # speed; by default, the equipment's cruising speed
---@param formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.orbit.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee; by default, the unit's own
---@param by? "fastest"|"road"|"concealed"|OwnUnit.orbit.arguments # one of fastest, road, concealed; the kind of route; a concealed one hides from facing and from the unit's contacts
---@param altitude? number|string|OwnUnit.orbit.arguments # distance; for aircraft, above the ground; 0 lands a helicopter
function OwnUnit:orbit(at, radius, duration, speed, formation, by, altitude) end

--- Drops its tasks and halts. No event comes of them.
function OwnUnit:stop() end

--- Fires on any enemy that it recognizes.
function OwnUnit:fire_at_will() end

--- Fires only when fired on.
function OwnUnit:return_fire() end

--- Fires only when a task says to.
function OwnUnit:hold_fire() end

--- Sets its rules of engagement.
---@param roe "free"|"return"|"hold" # one of free, return, hold
function OwnUnit:set_roe(roe) end

---@class (exact) OwnUnit.set_formation.arguments
---@field formation? "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee" # one of default, column, line, wedge, echelon-left, echelon-right, vee
---@field spacing? number|string # distance; between members

--- Sets its formation, from its next move on.
---@param formation "default"|"column"|"line"|"wedge"|"echelon-left"|"echelon-right"|"vee"|OwnUnit.set_formation.arguments # one of default, column, line, wedge, echelon-left, echelon-right, vee
---@param spacing? number|string|OwnUnit.set_formation.arguments # distance; between members
function OwnUnit:set_formation(formation, spacing) end

--- Sets the posture of those members that can take it.
---@param posture "upright"|"kneeling"|"prone"|"hull-down"|"dug-in" # one of upright, kneeling, prone, hull-down, dug-in
function OwnUnit:set_posture(posture) end

---@class (exact) OwnUnit.contacts.arguments
---@field within? number|string # distance; of the unit
---@field area? Where|Where[] # area
---@field age? number|string # duration; at most, since last seen
---@field level? "detected"|"recognized"|"identified" # one of detected, recognized, identified; at least
---@field domain? "land"|"air"|"sea" # one of land, air, sea
---@field role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian" # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@field visible? boolean # boolean; only those in sight now

--- Returns the enemies that it knows of and does not believe destroyed, nearest first.
---@param within? number|string|OwnUnit.contacts.arguments # distance; of the unit
---@param area? Where|Where[]|OwnUnit.contacts.arguments # area
---@param age? number|string|OwnUnit.contacts.arguments # duration; at most, since last seen
---@param level? "detected"|"recognized"|"identified"|OwnUnit.contacts.arguments # one of detected, recognized, identified; at least
---@param domain? "land"|"air"|"sea"|OwnUnit.contacts.arguments # one of land, air, sea
---@param role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian"|OwnUnit.contacts.arguments # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@param visible? boolean|OwnUnit.contacts.arguments # boolean; only those in sight now
---@return Contact[]
function OwnUnit:contacts(within, area, age, level, domain, role, visible) end

---@class (exact) OwnUnit.enemies.arguments
---@field within? number|string # distance; of the unit
---@field area? Where|Where[] # area
---@field age? number|string # duration; at most, since last seen
---@field level? "detected"|"recognized"|"identified" # one of detected, recognized, identified; at least
---@field domain? "land"|"air"|"sea" # one of land, air, sea
---@field role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian" # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@field visible? boolean # boolean; only those in sight now

--- Returns how many contacts it has.
---@param within? number|string|OwnUnit.enemies.arguments # distance; of the unit
---@param area? Where|Where[]|OwnUnit.enemies.arguments # area
---@param age? number|string|OwnUnit.enemies.arguments # duration; at most, since last seen
---@param level? "detected"|"recognized"|"identified"|OwnUnit.enemies.arguments # one of detected, recognized, identified; at least
---@param domain? "land"|"air"|"sea"|OwnUnit.enemies.arguments # one of land, air, sea
---@param role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian"|OwnUnit.enemies.arguments # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@param visible? boolean|OwnUnit.enemies.arguments # boolean; only those in sight now
---@return integer
function OwnUnit:enemies(within, area, age, level, domain, role, visible) end

--- Returns how many of its contacts it believes to be inside an area.
---@param area Where|Where[] # area
---@return integer
function OwnUnit:enemies_in(area) end

---@class (exact) OwnUnit.nearest_enemy.arguments
---@field within? number|string # distance; of the unit
---@field area? Where|Where[] # area
---@field age? number|string # duration; at most, since last seen
---@field level? "detected"|"recognized"|"identified" # one of detected, recognized, identified; at least
---@field domain? "land"|"air"|"sea" # one of land, air, sea
---@field role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian" # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@field visible? boolean # boolean; only those in sight now

--- Returns its nearest contact, or nil.
---@param within? number|string|OwnUnit.nearest_enemy.arguments # distance; of the unit
---@param area? Where|Where[]|OwnUnit.nearest_enemy.arguments # area
---@param age? number|string|OwnUnit.nearest_enemy.arguments # duration; at most, since last seen
---@param level? "detected"|"recognized"|"identified"|OwnUnit.nearest_enemy.arguments # one of detected, recognized, identified; at least
---@param domain? "land"|"air"|"sea"|OwnUnit.nearest_enemy.arguments # one of land, air, sea
---@param role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian"|OwnUnit.nearest_enemy.arguments # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@param visible? boolean|OwnUnit.nearest_enemy.arguments # boolean; only those in sight now
---@return Contact?
function OwnUnit:nearest_enemy(within, area, age, level, domain, role, visible) end

---@class (exact) OwnUnit.enemy_center.arguments
---@field within? number|string # distance; of the unit
---@field area? Where|Where[] # area
---@field age? number|string # duration; at most, since last seen
---@field level? "detected"|"recognized"|"identified" # one of detected, recognized, identified; at least
---@field domain? "land"|"air"|"sea" # one of land, air, sea
---@field role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian" # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@field visible? boolean # boolean; only those in sight now

--- Returns the middle of its contacts, or nil.
---@param within? number|string|OwnUnit.enemy_center.arguments # distance; of the unit
---@param area? Where|Where[]|OwnUnit.enemy_center.arguments # area
---@param age? number|string|OwnUnit.enemy_center.arguments # duration; at most, since last seen
---@param level? "detected"|"recognized"|"identified"|OwnUnit.enemy_center.arguments # one of detected, recognized, identified; at least
---@param domain? "land"|"air"|"sea"|OwnUnit.enemy_center.arguments # one of land, air, sea
---@param role? "unknown"|"tank"|"ifv"|"apc"|"scout"|"truck"|"howitzer"|"mortar"|"sam"|"shorad"|"engineer"|"supply"|"attack-helicopter"|"transport-helicopter"|"fighter"|"uav"|"warship"|"rifleman"|"at-soldier"|"manpads-soldier"|"civilian"|OwnUnit.enemy_center.arguments # one of unknown, tank, ifv, apc, scout, truck, howitzer, mortar, sam, shorad, engineer, supply, attack-helicopter, transport-helicopter, fighter, uav, warship, rifleman, at-soldier, manpads-soldier, civilian
---@param visible? boolean|OwnUnit.enemy_center.arguments # boolean; only those in sight now
---@return Place?
function OwnUnit:enemy_center(within, area, age, level, domain, role, visible) end

--- Reports whether the unit has a sight line to a vehicle standing at a point.
---@param point Where # point
---@return boolean
function OwnUnit:can_see(point) end

--- Reports whether the ground allows the unit a route to a point.
---@param point Where # point
---@return boolean
function OwnUnit:can_reach(point) end

--- Reports whether the side has guns that are free, in touch and in range of a point.
---@param point Where # point
---@return boolean
function OwnUnit:can_call_fire(point) end

---@class (exact) OwnUnit.find_position.arguments
---@field threat? Where # point
---@field near? Where # point; by default, the unit
---@field radius? number|string # distance; how far to look; by default 300m
---@field stance? "hidden"|"hull-down"|"overwatch" # one of hidden, hull-down, overwatch; out of the threat's sight, seeing it over a crest, or seeing it from concealment; by default hull-down
---@field avoid? Where|(Where)[] # list of points; positions already taken
---@field spacing? number|string # distance; to keep from those; by default 100m

--- Returns the best position that the ground offers the unit against a threat, or nil.
---@param threat Where|OwnUnit.find_position.arguments # point
---@param near? Where|OwnUnit.find_position.arguments # point; by default, the unit
---@param radius? number|string|OwnUnit.find_position.arguments # distance; how far to look; by default 300m
---@param stance? "hidden"|"hull-down"|"overwatch"|OwnUnit.find_position.arguments # one of hidden, hull-down, overwatch; out of the threat's sight, seeing it over a crest, or seeing it from concealment; by default hull-down
---@param avoid? Where|(Where)[]|OwnUnit.find_position.arguments # list of points; positions already taken
---@param spacing? number|string|OwnUnit.find_position.arguments # distance; to keep from those; by default 100m
---@return Place?
function OwnUnit:find_position(threat, near, radius, stance, avoid, spacing) end

--- Sends a signal by radio to the units directly below it.
---@param name string # text
---@param data? any # any; plain data, which arrives as event.data
function OwnUnit:signal_subordinates(name, data) end

--- Reports whether a signal has come since it was given its doctrine, whether or not a state handled it.
---@param signal string # text
---@return boolean
function OwnUnit:heard(signal) end

--- Forgets that a signal has come.
---@param signal string # text
function OwnUnit:forget(signal) end

--- Reports whether every doctrine that it gave has been reported as done or failed.
---@return boolean
function OwnUnit:subordinates_done() end

--- Any friendly unit. A doctrine knows its status, but never its contacts. For a unit with subordinates, figures cover them all.
---@class Unit
---@field name string # Its name.
local Unit = {}

--- Returns where it is.
---@return Place
function Unit:position() end

--- Returns the degrees clockwise from grid north that it faces.
---@return number
function Unit:heading() end

--- Returns its metres a second.
---@return number
function Unit:speed() end

--- Returns the metres to the nearest part of a place; 0 inside an area.
---@param place Where|Where[] # place
---@return number
function Unit:distance_to(place) end

--- Returns the degrees clockwise from grid north to a point.
---@param point Where # point
---@return number
function Unit:bearing_to(point) end

--- Reports whether it is inside an area.
---@param area Where|Where[] # area
---@return boolean
function Unit:is_in(area) end

--- Returns the share of its members, from 0 to 1, that are not destroyed.
---@return number
function Unit:strength() end

--- Returns how many of its members are not destroyed.
---@return integer
function Unit:alive() end

--- Returns how many of its members can move.
---@return integer
function Unit:mobile() end

--- Returns how many of its members can fire.
---@return integer
function Unit:armed() end

--- Returns how many entities of its own are not destroyed, leaving out its subordinates'.
---@return number
function Unit:members() end

--- Returns its leader's posture, such as "hull-down".
---@return string
function Unit:posture() end

--- Returns the share of its ammunition that is left: its vehicles' or its soldiers', whichever is less.
---@return number
function Unit:ammunition() end

--- Returns the share of its fuel that is left.
---@return number
function Unit:fuel() end

--- Returns its morale, from 0 to 1.
---@return number
function Unit:morale() end

--- Returns how suppressed it is, from 0 to 1.
---@return number
function Unit:suppression() end

--- Returns the metres that its weapons reach.
---@return number
function Unit:weapon_range() end

--- Returns the name of its leader's equipment.
---@return string?
function Unit:type() end

--- Returns the role of its leader's equipment, such as "tank".
---@return string?
function Unit:role() end

--- Returns "land", "air" or "sea".
---@return string?
function Unit:domain() end

--- Returns its echelon, such as "platoon".
---@return string
function Unit:echelon() end

--- Returns its rules of engagement.
---@return "free"|"return"|"hold"
function Unit:roe() end

--- Reports whether it had tasks at the end of the last tick.
---@return boolean
function Unit:busy() end

--- Reports whether it is firing.
---@return boolean
function Unit:firing() end

---@class (exact) Unit.under_fire.arguments
---@field within? number|string # duration; by default 15

--- Reports whether it has been fired on lately.
---@param within? number|string|Unit.under_fire.arguments # duration; by default 15
---@return boolean
function Unit:under_fire(within) end

--- Returns the unit above it.
---@return Unit?
function Unit:commander() end

--- Returns the units directly below it that can take orders: alive, on the map and simulated here.
---@return Unit[]
function Unit:subordinates() end

--- Returns the unit that it is riding in.
---@return Unit?
function Unit:carrier() end

--- Returns the units riding in it.
---@return Unit[]
function Unit:passengers() end

---@class (exact) Unit.order.arguments
---@field doctrine? string|Doctrine # value; a library name, a .lua file beside this one, one declared in this file, or a task
---@field params? any # any; by name
---@field why? string # text; the reason to record

--- Gives a subordinate a doctrine, or one task as a plan names it, by radio. Its end raises `sub_done` or `sub_failed`.
---@param doctrine string|Doctrine|Unit.order.arguments # value; a library name, a .lua file beside this one, one declared in this file, or a task
---@param params? any|Unit.order.arguments # any; by name
---@param why? string|Unit.order.arguments # text; the reason to record
function Unit:order(doctrine, params, why) end

--- Returns how the doctrine that it was given by this unit stands, as last reported; nil if it was given none.
---@return "working"|"done"|"failed"|nil
function Unit:progress() end

--- On the unit itself, sends a signal by radio to its commander and its siblings. On another unit, sends it to that one.
---@param name string # text
---@param data? any # any; plain data, which arrives as event.data
function Unit:signal(name, data) end

--- What the unit believes about one enemy. One kept in unit.mem stays up to date; once it is lost, only id, lost and position remain.
---@class Contact
---@field id string # A name for it that can be a table's key.
---@field lost boolean # Whether the unit has lost it, or believes it destroyed.
---@field position Place # Where it is believed to be.
---@field distance number? # Metres from the unit.
---@field error number? # Metres by which the position may be off.
---@field age number? # Seconds since it was last seen.
---@field level string? # "detected", "recognized" or "identified".
---@field domain string? # "land", "air" or "sea".
---@field role string? # Such as "tank"; "unknown" until it is recognized.
---@field type string? # The name of its equipment, once identified.
---@field speed number? # Its metres a second when last seen.
---@field heading number? # The degrees that it was travelling.
---@field visible boolean? # Whether it was seen in the latest look.
---@field reported_by Unit? # Who saw it, unless the unit itself did.
local Contact = {}

--- Returns a graphic by its name, or the point at a position in any notation.
---@param name Where|Where[] # place
---@return Place
function place(name) end

--- Returns the point so many metres east and north of the map's origin.
---@param x number # number
---@param y number # number
---@return Place
function point(x, y) end

--- Returns the line through a list of places.
---@param points Where|Where[] # line
---@return Place
function line(points) end

--- Returns the area with a list of corners.
---@param corners Where|Where[] # area
---@return Place
function area(corners) end

--- A point, a line or an area. Where one point is needed, a line stands for its middle and an area for its centre. Points can be added, subtracted, and multiplied or divided by a number; `#place` counts its points.
---@class Place
---@field x number # Metres east of the map's origin.
---@field y number # Metres north of the map's origin.
---@field name string # The graphic's name, or else a description.
---@field kind "point"|"line"|"area" # Which kind of place it is.
---@operator add(Place): Place
---@operator sub(Place): Place
---@operator mul(number): Place
---@operator div(number): Place
---@operator unm: Place
---@operator len: integer
local Place = {}

--- Returns the point that stands for it.
---@return Place
function Place:center() end

--- Returns its points or corners.
---@return Place[]
function Place:points() end

--- Returns the metres from its nearest part to a point; 0 inside an area.
---@param to Where # point
---@return number
function Place:distance_to(to) end

--- Returns the degrees clockwise from grid north to a point.
---@param to Where # point
---@return number
function Place:bearing_to(to) end

--- Returns the point at a bearing and a distance from it.
---@param bearing number|string # angle
---@param distance number|string # distance
---@return Place
function Place:offset(bearing, distance) end

--- Returns the next bound: the point a distance from it towards another, but not past that.
---@param to Where # point
---@param distance number|string # distance
---@return Place
function Place:toward(to, distance) end

--- Returns the point a distance from it, directly away from another.
---@param from Where # point
---@param distance number|string # distance
---@return Place
function Place:away_from(from, distance) end

--- Returns the point a distance to its left or right, as seen from another.
---@param seen_from Where # point
---@param side "left"|"right" # one of left, right
---@param distance number|string # distance
---@return Place
function Place:flank(seen_from, side, distance) end

--- Returns its point that is closest to another.
---@param to Where # point
---@return Place
function Place:nearest(to) end

--- Reports whether it is an area with a point inside.
---@param point Where # point
---@return boolean
function Place:contains(point) end

--- Reports whether the straight way between two points crosses the line, or the area's edge.
---@param from Where # point
---@param to Where # point
---@return boolean
function Place:between(from, to) end

--- Returns the metres along a line, or round an area.
---@return number
function Place:length() end

--- Returns the point a distance along a line or round an area, or else its end.
---@param distance number|string # distance
---@return Place
function Place:along(distance) end

--- Returns it with its points in the other order.
---@return Place
function Place:reversed() end

--- Returns a round area about it.
---@param radius number|string # distance
---@return Place
function Place:circle(radius) end

--- Questions about the ground, which every unit knows from its map. Woods and buildings count; smoke and darkness do not.
terrain = {}

--- Returns the metres above sea level.
---@param at Where # point
---@return number
function terrain.height(at) end

--- Returns what the ground is like underfoot.
---@param at Where # point
---@return "open"|"road"|"trail"|"wood"|"marsh"|"building"|"water"|"bridge"|"ford"
function terrain.surface(at) end

---@class (exact) terrain.sight.arguments
---@field from? Where # point
---@field to? Where # point
---@field height? number|string # distance; of the eye above the ground; by default 2.5m
---@field target_height? number|string # distance; of what is looked at; by default 2.5m

--- Reports whether there is a sight line between two points.
---@param from Where|terrain.sight.arguments # point
---@param to Where|terrain.sight.arguments # point
---@param height? number|string|terrain.sight.arguments # distance; of the eye above the ground; by default 2.5m
---@param target_height? number|string|terrain.sight.arguments # distance; of what is looked at; by default 2.5m
---@return boolean
function terrain.sight(from, to, height, target_height) end

---@class (exact) terrain.coverage.arguments
---@field from? Where # point
---@field of? Where|Where[] # place
---@field height? number|string # distance; of the eye above the ground; by default 2.5m
---@field target_height? number|string # distance; of what is looked at; by default 2.5m

--- Returns the share of a line or an area, from 0 to 1, that can be seen from a point.
---@param from Where|terrain.coverage.arguments # point
---@param of Where|Where[]|terrain.coverage.arguments # place
---@param height? number|string|terrain.coverage.arguments # distance; of the eye above the ground; by default 2.5m
---@param target_height? number|string|terrain.coverage.arguments # distance; of what is looked at; by default 2.5m
---@return number
function terrain.coverage(from, of, height, target_height) end

---@class (exact) terrain.dead_ground.arguments
---@field place? Where|Where[] # place
---@field threat? Where # point
---@field height? number|string # distance; of the eye above the ground; by default 2.5m
---@field target_height? number|string # distance; of what is looked at; by default 2.5m

--- Reports whether all of a place is hidden from a threat.
---@param place Where|Where[]|terrain.dead_ground.arguments # place
---@param threat Where|terrain.dead_ground.arguments # point
---@param height? number|string|terrain.dead_ground.arguments # distance; of the eye above the ground; by default 2.5m
---@param target_height? number|string|terrain.dead_ground.arguments # distance; of what is looked at; by default 2.5m
---@return boolean
function terrain.dead_ground(place, threat, height, target_height) end

---@class (exact) terrain.viewshed.arguments
---@field from? Where # point
---@field radius? number|string # distance; at most 10 km; by default 3km
---@field height? number|string # distance; of the eye above the ground; by default 2.5m
---@field target_height? number|string # distance; of what is looked at; by default 2.5m

--- Returns all that can be seen from a point. It is for asking about very many places, and cannot be kept in unit.mem.
---@param from Where|terrain.viewshed.arguments # point
---@param radius? number|string|terrain.viewshed.arguments # distance; at most 10 km; by default 3km
---@param height? number|string|terrain.viewshed.arguments # distance; of the eye above the ground; by default 2.5m
---@param target_height? number|string|terrain.viewshed.arguments # distance; of what is looked at; by default 2.5m
---@return Viewshed
function terrain.viewshed(from, radius, height, target_height) end

--- What can be seen from one point.
---@class Viewshed
local Viewshed = {}

--- Reports whether a point can be seen.
---@param point Where # point
---@return boolean
function Viewshed:sees(point) end

---@alias Where Place|Unit|Contact|string

--- What the library's doctrines share; see drills.lua.
---@type Drills
drills = nil

--- What `doctrine` takes.
---@class (exact) Doctrine
---@field params? table<string, Param> # What a scenario or a commander gives it.
---@field initial string # The first state.
---@field states table<string, State> # Its states, by name.
---@field reactions? table<string, Reaction> # What interrupts its states, by name.
---@field on? table<string, string|Rule|Rule[]|fun(unit: OwnUnit, event: Event)> # Events to handle in every state, after the state's own.
---@field when? Rule[] # Conditions to watch in every state but the one that they lead to, after the state's own.
---@field signals? string[] # Signals that it handles whose names look like slips for events.
---@field needs? "weapons" # Has `opfor check` report a unit that is given it and has none.
---@field name? string # For a doctrine declared inside another's file: what explanations call it.

--- One state. Events come first, then `when` in its order, then `decide`, then `after`.
---@class (exact) State
---@field enter? fun(unit: OwnUnit, event: Event) # Runs on entering, and usually gives tasks. `event` is nil unless one led here.
---@field exit? fun(unit: OwnUnit) # Runs on leaving by a rule, but not for new orders. Its tasks are cancelled with the rest.
---@field doctrine? string|Doctrine # A doctrine to run as a step. Its end raises `done` or `failed` here.
---@field params? table|fun(unit: OwnUnit): table # The parameters for that doctrine.
---@field on? table<string, string|Rule|Rule[]|fun(unit: OwnUnit, event: Event)> # For each event or signal: a state, a function that stays here, a rule, or rules to try in order.
---@field when? Rule[] # Rules with a `test`, tried once a second.
---@field decide? Rule[] # Rules with a `score`, weighed on entering and then once a second. The highest above 0 wins.
---@field after? After # A limit on the time here.

--- A state that interrupts another. If no rule of its own leads to `"resume"`, it resumes when it has no tasks left.
---@class (exact) Reaction: State
---@field trigger? string|string[] # The events or signals that start it. With none, `test` is tried once a second.
---@field test? fun(unit: OwnUnit, event: Event): any # Starts it only if this returns true.
---@field priority? number # It interrupts only reactions of lower priority. The default is 1.
---@field during? string|string[] # The only states that it interrupts.
---@field except? string|string[] # States that it does not interrupt.
---@field why? string # The reason to record.

--- A transition.
---@class (exact) Rule
---@field to? string # A state; or `"finish"` or `"fail"`, which end the doctrine; or, in a reaction, `"resume"`. Without it, the unit stays.
---@field why? string # The reason to record.
---@field test? fun(unit: OwnUnit, event: Event): any # The rule applies only if this returns true.
---@field score? number|fun(unit: OwnUnit): (number|false)? # For a rule in `decide`.
---@field act? fun(unit: OwnUnit, event: Event) # Runs when the rule is followed, before the next state's `enter`.

--- A time limit, such as `{ "90s", to = "withdraw" }`.
---@class (exact) After
---@field [1] string|number|fun(unit: OwnUnit): (number|string)? # A duration, the name of a duration parameter, or a function that returns a duration.
---@field to string # Where to go.
---@field why? string # The reason to record.
---@field act? fun(unit: OwnUnit) # Runs when the time is up.

--- What a function is told of an event.
---@class (exact) Event
---@field name string # The event or signal.
---@field reason string # Why, or empty.
---@field from? Unit # Who sent it; nil for the controller.
---@field contact? Contact # The contact concerned.
---@field at? Place # Where it happened.
---@field data? any # What came with a signal.
