"""Writes test/fixtures/weights: the same few tensors in each format, and a whole pickled module."""

from collections import OrderedDict
from pathlib import Path

import torch
from safetensors.torch import save_file

folder = Path(__file__).parent.parent / "fixtures" / "weights"
folder.mkdir(parents=True, exist_ok=True)

grid = torch.arange(6.0).reshape(2, 3)
tensors = OrderedDict(
    grid=grid,
    transposed=grid.T,
    row=grid[1],
    parameter=torch.nn.Parameter(torch.tensor([-1.5])),
    scalar=torch.tensor(7),
    half=torch.tensor([0.5, 2.0], dtype=torch.float16),
    brain=torch.tensor([0.25], dtype=torch.bfloat16),
    flags=torch.tensor([True, False]),
    nothing=torch.zeros(0, 4),
)
tensors._metadata = OrderedDict({"": {"version": 1}})  # As on every state dict.

torch.save(tensors, folder / "zip.bin")
torch.save(tensors, folder / "protocol-4.bin", pickle_protocol=4)
torch.save(tensors, folder / "legacy.bin", _use_new_zipfile_serialization=False)
torch.save(torch.nn.Identity(), folder / "module.bin")
save_file({name: t.detach().contiguous().clone() for name, t in tensors.items()}, folder / "model.safetensors")
