pantomo_benchmark(caries LINK pantomo_ml)
