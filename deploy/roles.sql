-- Run once by psql, as a superuser, with both passwords in the environment. The PostgreSQL image does so on first start.
-- Whoever owns a table can switch its guards off, so the application gets a role that owns nothing.
\set ON_ERROR_STOP on
\getenv owner_password REGISTRY_OWNER_PASSWORD
\getenv app_password REGISTRY_APP_PASSWORD

CREATE ROLE registry_owner LOGIN PASSWORD :'owner_password';
CREATE ROLE registry_app LOGIN PASSWORD :'app_password';
-- A worker whose machine vanishes must not keep a project locked for hours.
ALTER ROLE registry_app SET tcp_keepalives_idle = 30;
ALTER ROLE registry_app SET tcp_keepalives_interval = 5;

CREATE DATABASE registry OWNER registry_owner;
REVOKE ALL ON DATABASE registry FROM PUBLIC;
GRANT CONNECT ON DATABASE registry TO registry_app;

\connect registry
ALTER DEFAULT PRIVILEGES FOR ROLE registry_owner GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO registry_app;
ALTER DEFAULT PRIVILEGES FOR ROLE registry_owner GRANT USAGE, SELECT ON SEQUENCES TO registry_app;
