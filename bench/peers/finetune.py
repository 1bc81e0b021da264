"""The report's recipe in transformers: DistilBERT in fp32, every text padded to 256 tokens, AdamW at 2e-5.

Arguments: a JSON file of texts, the batch size, and the number of timed steps. One step before them is not timed.
"""
import json
import resource
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

texts, size, steps = json.load(open(sys.argv[1])), int(sys.argv[2]), int(sys.argv[3])
name = "distilbert/distilbert-base-uncased"
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).train()
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5, eps=1e-8, fused=True)
batches = [
    tokenizer(texts[start : start + size], padding="max_length", truncation=True, max_length=256, return_tensors="pt")
    for start in range(0, (steps + 1) * size, size)
]

ends = []
for batch in batches:
    model(batch.input_ids, batch.attention_mask, labels=torch.arange(size) % 2).loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    ends.append(time.perf_counter())

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(json.dumps({"perSecond": steps * size / (ends[-1] - ends[0]), "peakBytes": peak}))
