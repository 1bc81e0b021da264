"""The best rate of large matrix products that PyTorch reaches here, in FLOP/s. Arguments: the device and the format."""
import json
import sys
import time

import torch

device = sys.argv[1]
dtype = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}[sys.argv[2]]
rows, inputs, outputs = (2048, 768, 3072) if device == "cpu" else (16384, 8192, 8192)
x, weight = (torch.randn(count, inputs, device=device, dtype=dtype) for count in (rows, outputs))
products = [lambda: x @ weight.T]
if device == "cpu" and torch.backends.mkldnn.is_available():
    products.append(lambda: torch.ops.mkldnn._linear_pointwise(x, weight, None, "none", [], ""))


def seconds_for(product):
    started = time.perf_counter()
    product()[0, 0].item()
    return time.perf_counter() - started


best = min(seconds_for(product) for _ in range(30) for product in products)
print(json.dumps({"peak": 2 * rows * inputs * outputs / best}))
