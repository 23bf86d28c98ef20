"""Build, run and check Ascend C operators on an ordinary CPU."""
