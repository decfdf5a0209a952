from functions.api.absent import absent

[Marking] = absent("A marking", "Marking")
