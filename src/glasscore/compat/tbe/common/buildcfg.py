"""Settings of the vendor's compiler."""

from glasscore.dsl.api.dynamic import scope as build_config
