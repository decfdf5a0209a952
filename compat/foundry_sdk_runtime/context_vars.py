from functions.api.absent import absent

[FOUNDRY_TOKEN] = absent("Foundry's platform API", "FOUNDRY_TOKEN")
