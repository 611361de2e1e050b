export const hostsTables = `
-- Kept because the runtime does not have the variables by which users move their hosts' folders.
CREATE TABLE host_homes (
  host TEXT NOT NULL,
  config TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (host, config, data)
) STRICT;
`;
