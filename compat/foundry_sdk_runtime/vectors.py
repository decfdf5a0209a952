from functions.api.absent import absent

[Vector] = absent("A vector", "Vector")
