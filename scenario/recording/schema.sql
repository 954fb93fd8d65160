-- Format 1. Rows are only ever appended and no table has an index, so a file that was cut short still reads from its start.
CREATE TABLE about (
  name TEXT, release TEXT, seed TEXT, step_ns INTEGER, start TEXT, created TEXT, origin_lat REAL, origin_lon REAL, settings BLOB);
CREATE TABLE words (vocabulary TEXT, code INTEGER, word TEXT);
CREATE TABLE graphics (name TEXT, shape TEXT, points TEXT);
CREATE TABLE objectives (name TEXT, side TEXT, description TEXT);
CREATE TABLE weapons (id INTEGER PRIMARY KEY, name TEXT, dis_type TEXT, fire TEXT, range REAL, speed REAL, burst INTEGER, kill TEXT);
CREATE TABLE equipment (
  id INTEGER PRIMARY KEY, name TEXT, dis_type TEXT, role TEXT, motion TEXT, armor TEXT,
  length REAL, width REAL, height REAL, origin_height REAL, speed REAL, traverse REAL);
CREATE TABLE mounts (equipment INTEGER, weapon INTEGER, shots INTEGER);
CREATE TABLE texts (name TEXT, text TEXT);

CREATE TABLE attempts (id INTEGER PRIMARY KEY, parent INTEGER, origin TEXT, fork_tick INTEGER, note TEXT);
CREATE TABLE sides (attempt INTEGER, id INTEGER, name TEXT, force TEXT);
CREATE TABLE units (attempt INTEGER, id INTEGER, parent INTEGER, side INTEGER, name TEXT, echelon TEXT, external INTEGER);
CREATE TABLE entities (attempt INTEGER, id INTEGER, unit INTEGER, equipment INTEGER, force TEXT, name TEXT, marking TEXT);
CREATE TABLE events (
  attempt INTEGER, tick INTEGER, kind TEXT, unit INTEGER, text TEXT, reason TEXT, source TEXT,
  other INTEGER, entity INTEGER, target INTEGER, weapon INTEGER, damage TEXT, range REAL, lat REAL, lon REAL, remote INTEGER);
CREATE TABLE checkpoints (attempt INTEGER, tick INTEGER, state_hash TEXT, first_chunk INTEGER, last_chunk INTEGER);
CREATE TABLE chunks (id INTEGER PRIMARY KEY, attempt INTEGER, kind TEXT, first_tick INTEGER, last_tick INTEGER, data BLOB);

CREATE VIEW timeline AS
  SELECT e.*, e.tick * (SELECT step_ns FROM about) / 1e9 AS seconds, u.name AS unit_name
  FROM events e LEFT JOIN units u ON u.attempt = e.attempt AND u.id = e.unit;
CREATE VIEW kills AS
  SELECT t.attempt, t.seconds, v.name AS victim, t.unit_name AS victim_unit, t.damage, k.name AS killer, w.name AS weapon,
    t.range, t.lat, t.lon, k.force = v.force AS fratricide, t.remote AND t.weapon IS NOT NULL AS inferred, t.reason
  FROM timeline t
  LEFT JOIN entities v ON v.attempt = t.attempt AND v.id = t.target
  LEFT JOIN entities k ON k.attempt = t.attempt AND k.id = t.entity
  LEFT JOIN weapons w ON w.id = t.weapon
  WHERE t.kind = 'damaged';
CREATE VIEW orders AS
  SELECT attempt, seconds, unit_name AS unit, text AS tasks, reason, source FROM timeline WHERE kind = 'ordered';
CREATE VIEW transitions AS
  SELECT attempt, seconds, unit_name AS unit, text AS state, reason, source FROM timeline WHERE kind = 'transition';
CREATE VIEW interventions AS
  SELECT attempt, seconds, unit_name AS unit, text AS action FROM timeline WHERE kind = 'intervention';
CREATE VIEW bookmarks AS SELECT attempt, seconds, text AS name FROM timeline WHERE kind = 'bookmark';
CREATE VIEW results AS SELECT attempt, seconds, text AS result, reason FROM timeline WHERE kind = 'ended';
