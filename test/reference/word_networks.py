"""Makes test/fixtures/word-networks.json: the two word networks as PyTorch modules on padded rows, and what they compute.

Weights are a formula of their place, which the test repeats, and each gradient is kept as its 64 largest elements.
Integrated Gradients come from 4,000 even steps.
"""
import json
from pathlib import Path

import torch
from torch import nn

WORDS, PADDING, WIDTH, CLASSES = 12, 12, 200, 3
IDS = [[3, 1, 4, 1, 5, 9, 2, 6], [], [7], [11, 0, 10, 8]]
LABELS = [2, 0, 1, 1]


class Logistic(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.ModuleDict({"embedding": nn.Embedding(WORDS + 1, WIDTH, padding_idx=PADDING)})
        self.output = nn.Linear(WIDTH, CLASSES)

    def forward(self, x):
        # Summed over a fixed number of positions, the bias is one constant. It is counted once here.
        return (x @ self.output.weight.T).sum(1) + self.output.bias


class Cnn(nn.Module):
    def __init__(self):
        super().__init__()
        filters = nn.ModuleList(nn.Conv1d(WIDTH, 25, width) for width in (3, 4, 5))
        self.words = nn.ModuleDict({"embedding": nn.Embedding(WORDS + 1, WIDTH, padding_idx=PADDING), "filters": filters})
        self.output = nn.Linear(75, CLASSES)

    def forward(self, x):
        responses = [conv(x.transpose(1, 2)).relu() for conv in self.words.filters]
        return self.output(torch.cat([nn.functional.max_pool1d(r, r.size(2)).squeeze(2) for r in responses], 1))


def describe(model):
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            places = torch.arange(parameter.numel(), dtype=torch.float64)
            parameter.copy_((0.2 * (places**2 % 1009 + len(name)).sin()).reshape(parameter.shape))
        model.words.embedding.weight[PADDING] = 0
    x = model.words.embedding(torch.tensor([row + [PADDING] * (20 - len(row)) for row in IDS]))
    logits = model(x)
    nn.functional.cross_entropy(logits, torch.tensor(LABELS)).backward()
    gradients = {}
    for name, parameter in model.named_parameters():
        flat = parameter.grad.flatten()
        places = flat.abs().topk(min(64, len(flat))).indices
        gradients[name] = {"places": places.tolist(), "values": flat[places].tolist()}

    path = (((torch.arange(4000) + 0.5) / 4000).reshape(-1, 1, 1) * x[0].detach()).requires_grad_()
    scores = model(path)
    (slopes,) = torch.autograd.grad((scores[:, 1] - scores[:, [0, 2]].logsumexp(1)).sum(), path)
    attributions = (slopes.mean(0) * x[0]).sum(1)[: len(IDS[0])]
    return {"logits": logits.flatten().tolist(), "gradients": gradients, "attributions": attributions.tolist()}


expected = {"ids": IDS, "labels": LABELS, "embedding-sum": describe(Logistic()), "cnn": describe(Cnn())}
(Path(__file__).parent.parent / "fixtures/word-networks.json").write_text(json.dumps(expected) + "\n")
