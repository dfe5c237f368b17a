"""Finding edits: moves propose them, rules veto them, the energy ranks them, and the sampler combines them."""
