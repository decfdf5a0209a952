from functions.api.absent import absent

[VectorObjectTypeProperty] = absent("A vector", "VectorObjectTypeProperty")
