# Aliases that start as the names do that Hive makes up.
tables:
  u: {format: orc, columns: [id int, _cx int, "s struct<f:int>"]}
cases:
  - name: the new column would be named after the selected one
    arguments: [!name _Created]
    refused: Hive would name the new column `id`
    statements:
      - CREATE TABLE w AS SELECT id AS ? FROM u
      - CREATE TABLE w AS SELECT 1 AS one, u.id ? FROM u WHERE id > 1
      - CREATE TABLE w AS SELECT CAST(x.id AS STRING) ? FROM u x
      - CREATE VIEW w AS SELECT id AS ? FROM u

  - name: Hive keeps the alias
    arguments: [!name _created]
    accepted: true
    statements:
      - CREATE TABLE w AS SELECT id + 1 AS ? FROM u
      - CREATE TABLE w AS SELECT `_cx` AS ? FROM u
      - CREATE TABLE w AS SELECT s.f AS ? FROM u
      - CREATE TABLE w AS SELECT id, id AS ? FROM u
      - CREATE TABLE w AS SELECT *, id AS ? FROM u
      - CREATE TABLE w AS SELECT DISTINCT id AS ? FROM u
      - CREATE TABLE w AS SELECT id AS ? FROM u GROUP BY id
      - CREATE TABLE w AS SELECT u.id AS ? FROM u JOIN u v ON u.id = v.id
      - CREATE TABLE w AS SELECT id AS ?, rank() OVER (ORDER BY id) r FROM u
      - CREATE TABLE w AS SELECT id AS ? FROM u LATERAL VIEW explode(array(1)) e AS z
      - CREATE VIEW w (a) AS SELECT id AS ? FROM u
