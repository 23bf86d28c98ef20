"""TBE's early front end."""

from te.lang import cce
