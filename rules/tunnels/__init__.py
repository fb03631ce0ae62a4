"""Underground battles: who fits where, what caves in, and where a long barrage really lands."""
