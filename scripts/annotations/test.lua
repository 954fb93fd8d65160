---@meta
-- Generated from the description of the API.

--- Declares a test. It fails at the first expectation that is not met, or on any error in it or in a doctrine.
---@param name string # text; what it shows
---@param body fun() # value; a function
function test(name, body) end

--- Plays a situation once for each of its seeds.
---@param situation table # any; a scenario's keys, and the short forms
---@return Runs
function simulate(situation) end

---@class (exact) expect.arguments
---@field value? any # any
---@field what? string # text; what a failure calls it

--- Begins a check, as in `expect(red:losses(), "Red's losses"):at_most(1)`.
---@param value? any|expect.arguments # any
---@param what? string|expect.arguments # text; what a failure calls it
---@return Expectation
function expect(value, what) end

--- The plays of one situation, in order of seed.
---@class Runs
local Runs = {}

--- Calls a function with each run. A failure inside it names the seed.
---@param check fun(run: Run) # value; a function
function Runs:each(check) end

--- Returns the mean of the number that a function returns for each run.
---@param measure fun(run: Run): number # value; a function
---@return number
function Runs:mean(measure) end

--- Returns the share of the runs, from 0 to 1, for which a function returns true.
---@param holds fun(run: Run): any # value; a function
---@return number
function Runs:share(holds) end

--- One play, as it truly went.
---@class Run
---@field seed integer # Its seed.
---@field duration number # The seconds that it lasted.
---@field winner string? # The side that won by the situation's objectives; nil for a draw.
local Run = {}

--- Returns the story of a unit or a side.
---@param name string # text; such as Red, 1 Plt or A Coy/1 Plt
---@return Story
function Run:of(name) end

--- What became of a unit or a side in one run. Counts and events take in all below it. Times are seconds since the start.
---@class Story
local Story = {}

--- Returns how many of its entities were left.
---@return integer
function Story:alive() end

--- Returns how many of its entities were destroyed.
---@return integer
function Story:losses() end

--- Returns how many of others' entities it destroyed.
---@return integer
function Story:kills() end

--- Returns how often it fired.
---@return integer
function Story:shots() end

--- Returns the share of the unit's ammunition that was left.
---@return number
function Story:ammunition() end

--- Reports whether the unit ended aboard a carrier.
---@return boolean
function Story:mounted() end

---@class (exact) Story.position.arguments
---@field at? number|string # duration; since the start; by default, the end

--- Returns where the unit was, to the second.
---@param at? number|string|Story.position.arguments # duration; since the start; by default, the end
---@return Place
function Story:position(at) end

---@class (exact) Story.speed.arguments
---@field at? number|string # duration; since the start; by default, the end

--- Returns the metres a second of the unit's leader.
---@param at? number|string|Story.speed.arguments # duration; since the start; by default, the end
---@return number
function Story:speed(at) end

--- Returns the fewest metres that the unit ever was from a place.
---@param place Where|Where[] # place
---@return number
function Story:closest_to(place) end

---@class (exact) Story.state.arguments
---@field at? number|string # duration; since the start; by default, the end

--- Returns the unit's state, such as "alone/advance", "finished" or "failed"; nil before it had one.
---@param at? number|string|Story.state.arguments # duration; since the start; by default, the end
---@return string?
function Story:state(at) end

--- Returns the states that the unit entered, in order, as in "hide, strike, withdraw".
---@return string
function Story:states() end

--- Returns when the unit first entered a state, or nil.
---@param state string # text; a state in a step goes by its own name too, but finished and failed do not
---@return number?
function Story:entered(state) end

---@class (exact) Story.first.arguments
---@field kind? "fired"|"detonated"|"damaged"|"repaired"|"appeared"|"removed"|"detected"|"lost"|"fired_on"|"air_attack"|"shelled"|"stance"|"ordered"|"done"|"failed"|"received"|"low_supplies"|"broken"|"rallied"|"succeeded"|"eliminated"|"alert"|"transition"|"decision"|"log"|"script_error"|"triggered"|"objective"|"intervention"|"bookmark"|"ended"|"collided"|"serviced" # one of fired, detonated, damaged, repaired, appeared, removed, detected, lost, fired_on, air_attack, shelled, stance, ordered, done, failed, received, low_supplies, broken, rallied, succeeded, eliminated, alert, transition, decision, log, script_error, triggered, objective, intervention, bookmark, ended, collided, serviced
---@field text? string # text; that its text or reason must contain

--- Returns when it first had such an event, or nil.
---@param kind "fired"|"detonated"|"damaged"|"repaired"|"appeared"|"removed"|"detected"|"lost"|"fired_on"|"air_attack"|"shelled"|"stance"|"ordered"|"done"|"failed"|"received"|"low_supplies"|"broken"|"rallied"|"succeeded"|"eliminated"|"alert"|"transition"|"decision"|"log"|"script_error"|"triggered"|"objective"|"intervention"|"bookmark"|"ended"|"collided"|"serviced"|Story.first.arguments # one of fired, detonated, damaged, repaired, appeared, removed, detected, lost, fired_on, air_attack, shelled, stance, ordered, done, failed, received, low_supplies, broken, rallied, succeeded, eliminated, alert, transition, decision, log, script_error, triggered, objective, intervention, bookmark, ended, collided, serviced
---@param text? string|Story.first.arguments # text; that its text or reason must contain
---@return number?
function Story:first(kind, text) end

---@class (exact) Story.events.arguments
---@field kind? "fired"|"detonated"|"damaged"|"repaired"|"appeared"|"removed"|"detected"|"lost"|"fired_on"|"air_attack"|"shelled"|"stance"|"ordered"|"done"|"failed"|"received"|"low_supplies"|"broken"|"rallied"|"succeeded"|"eliminated"|"alert"|"transition"|"decision"|"log"|"script_error"|"triggered"|"objective"|"intervention"|"bookmark"|"ended"|"collided"|"serviced" # one of fired, detonated, damaged, repaired, appeared, removed, detected, lost, fired_on, air_attack, shelled, stance, ordered, done, failed, received, low_supplies, broken, rallied, succeeded, eliminated, alert, transition, decision, log, script_error, triggered, objective, intervention, bookmark, ended, collided, serviced
---@field text? string # text; that its text or reason must contain

--- Returns its events of a kind, in order.
---@param kind "fired"|"detonated"|"damaged"|"repaired"|"appeared"|"removed"|"detected"|"lost"|"fired_on"|"air_attack"|"shelled"|"stance"|"ordered"|"done"|"failed"|"received"|"low_supplies"|"broken"|"rallied"|"succeeded"|"eliminated"|"alert"|"transition"|"decision"|"log"|"script_error"|"triggered"|"objective"|"intervention"|"bookmark"|"ended"|"collided"|"serviced"|Story.events.arguments # one of fired, detonated, damaged, repaired, appeared, removed, detected, lost, fired_on, air_attack, shelled, stance, ordered, done, failed, received, low_supplies, broken, rallied, succeeded, eliminated, alert, transition, decision, log, script_error, triggered, objective, intervention, bookmark, ended, collided, serviced
---@param text? string|Story.events.arguments # text; that its text or reason must contain
---@return Happening[]
function Story:events(kind, text) end

--- One event of a run.
---@class Happening
---@field time number # Seconds since the start.
---@field unit string # The name of the unit whose event it is.
---@field text string # What happened: the state entered, the tasks ordered, the text logged.
---@field reason string # Why.
local Happening = {}

--- A value to be checked. Checks can be chained, as in `:above(0):below(5)`.
---@class Expectation
local Expectation = {}

--- Expects `wanted`.
---@param wanted? any # any; tables are compared item by item
---@return Expectation
function Expectation:is(wanted) end

--- Expects anything but nil or false.
---@return Expectation
function Expectation:holds() end

--- Expects more than `limit`.
---@param limit number # number
---@return Expectation
function Expectation:above(limit) end

--- Expects less than `limit`.
---@param limit number # number
---@return Expectation
function Expectation:below(limit) end

--- Expects at least `limit`.
---@param limit number # number
---@return Expectation
function Expectation:at_least(limit) end

--- Expects at most `limit`.
---@param limit number # number
---@return Expectation
function Expectation:at_most(limit) end

--- Expects `wanted`, give or take `margin`.
---@param wanted number # number
---@param margin number # number
---@return Expectation
function Expectation:about(wanted, margin) end

--- Expects a point no further from `place` than `within` m.
---@param place Where|Where[] # place
---@param within number|string # distance
---@return Expectation
function Expectation:near(place, within) end

--- Expects text that contains `part`.
---@param part string # text
---@return Expectation
function Expectation:contains(part) end
