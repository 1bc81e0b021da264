"""One neural workload in transformers. Arguments: the workload's JSON file, and `recipe` or `tuned`.

`recipe` is the papers': float32, every text padded to the limit. `tuned` is what an expert would run: 16-bit products
where the hardware has them, batches of texts of one length, fused AdamW and fused attention. Loading and a first
batch are not timed.
"""
import json
import resource
import sys
import time

import torch
import transformers

work, tuned = json.load(open(sys.argv[1])), sys.argv[2] == "tuned"
kind, device, training = work["kind"], work["device"], work["kind"] in ("classify", "masked", "seq2seq")
on_gpu = device.startswith("cuda")
half = {"fp32": None, "bf16": torch.bfloat16, "fp16": torch.float16}[work["precision"]] if tuned else None
torch.manual_seed(0)

architecture = {
    "classify": transformers.AutoModelForSequenceClassification,
    "predict": transformers.AutoModelForSequenceClassification,
    "masked": transformers.AutoModelForMaskedLM,
    "embed": transformers.AutoModel,
    "seq2seq": transformers.AutoModelForSeq2SeqLM,
    "generate": transformers.AutoModelForSeq2SeqLM,
}[kind]
# transformers takes fused attention by default for every model that has it.
if work.get("weights"):
    model = architecture.from_pretrained(work["weights"], dtype=torch.float32)
else:
    model = architecture.from_config(transformers.AutoConfig.for_model(**work["config"]))
model = model.to(device, torch.float32 if training or not half else half).train(training)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5, fused=True)
scaler = torch.amp.GradScaler(device, enabled=half == torch.float16)


def pad(rows, value, length=None):
    length = length or max(map(len, rows))
    return torch.tensor([row + [value] * (length - len(row)) for row in rows])


def collate(rows):
    sources = [work["sources"][row] for row in rows]
    length = None if tuned else work["maxTokens"]
    ids, mask = pad(sources, model.config.pad_token_id, length), pad([[1] * len(row) for row in sources], 0, length)
    batch = {"input_ids": ids, "attention_mask": mask}
    if kind == "classify":
        batch["labels"] = torch.arange(len(rows)) % 2
    elif kind == "seq2seq":
        batch["labels"] = pad([work["targets"][row] for row in rows], -100)
    elif kind == "masked":
        chosen = (torch.rand(ids.shape) < 0.15) & mask.bool()
        batch.update(labels=ids.masked_fill(~chosen, -100), input_ids=ids.masked_fill(chosen, work["maskId"]))
    return {name: (x.pin_memory() if on_gpu else x).to(device, non_blocking=True) for name, x in batch.items()}


def learn(batch):
    with torch.autocast(device.split(":")[0], half, enabled=half is not None):
        loss = model(**batch).loss
    scaler.scale(loss).backward()
    if tuned:
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1, foreach=True)
    scaler.step(optimizer)
    scaler.update()
    optimizer.zero_grad()


@torch.inference_mode()
def infer(batch):
    if kind == "predict":
        return model(**batch).logits.float().log_softmax(1).cpu()
    if kind == "embed":
        sums = (model(**batch).last_hidden_state * batch["attention_mask"].unsqueeze(2)).sum(1)
        return torch.nn.functional.normalize(sums.float()).cpu()
    decoding = work["decoding"]
    return model.generate(
        **batch,
        num_beams=decoding["beams"],
        max_new_tokens=decoding["maxTokens"],
        no_repeat_ngram_size=decoding["noRepeat"],
        length_penalty=decoding["lengthPenalty"],
    ).cpu()


def seconds_for(batches):
    started = time.perf_counter()
    for rows in batches:
        (learn if training else infer)(collate(rows))
    if on_gpu:
        torch.cuda.synchronize()
    return time.perf_counter() - started


def batches_of(rows, size):
    return [rows[start : start + size] for start in range(0, len(rows), size)]


rows = list(range(len(work["sources"])))
seconds_for([rows[: work["warmUp"]]])
if tuned:
    rows.sort(key=lambda row: len(work["sources"][row]))
# Where the batch size is free, the peer gets the best of several.
seconds = min(seconds_for(batches_of(rows, size)) for size in work.get("batchSizes") or [work["batchSize"]])
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": seconds, "peakBytes": peak}))
