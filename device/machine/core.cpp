namespace glasscore {}
