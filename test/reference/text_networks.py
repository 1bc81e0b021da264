"""What transformers computes with tiny masked language models and T5s, and with the published MiniLM and T5-small.
Run encoders.py and longformer.py first: the language models take their configurations and tokenizers.

    python test/reference/text_networks.py
"""
import json
import shutil
import string
from pathlib import Path

import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

FIXTURES = Path(__file__).parent.parent / "fixtures"
WORDS = "summarize: the a an of to and is for with in claim method system pump rotor seal battery cell blade".split()
SOURCES = [
    "1. A pump comprising a rotor and a seal, wherein the seal is dry. 2. The pump of claim 1, with a second rotor.",
    "1. A method of charging a battery cell.",
    "A blade",
]
TARGETS = ["A pump includes a rotor and a dry seal.", "A battery is charged.", "A blade for a rotor of a turbine is provided."]


def pad(rows, value):
    return torch.tensor([row + [value] * (max(map(len, rows)) - len(row)) for row in rows])


def mask_of(rows):
    return pad([[1] * len(row) for row in rows], 0)


def shake(model, size):
    """At their usual start biases are zero and attention is flat, which would hide mistakes in both."""
    with torch.no_grad():
        for key, parameter in model.named_parameters():
            if "position_embeddings" not in key:
                parameter.add_(torch.randn_like(parameter) * (size if parameter.dim() > 1 else 0.05))


def write(folder, tensors, summary):
    folder.mkdir(exist_ok=True)
    save_file({key: value.detach().contiguous() for key, value in tensors.items()}, folder / "expected.safetensors")
    (folder / "expected.json").write_text(json.dumps(summary) + "\n")


def masked(family):
    source, folder = FIXTURES / f"tiny-{family}", FIXTURES / f"tiny-{family}-language"
    torch.manual_seed(0)
    config = hf.AutoConfig.from_pretrained(source)
    model = hf.AutoModelForMaskedLM.from_config(config, attn_implementation="eager").eval()
    shake(model, 0.2)
    model.save_pretrained(folder)
    shutil.copy(source / "tokenizer.json", folder)
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    ids = [tokenizer.encode(text).ids for text in SOURCES]
    inputs, labels = pad(ids, config.pad_token_id), pad(ids, -100)
    hidden = (torch.arange(inputs.size(1)) % 3 == 1) & (labels >= 0)
    labels[~hidden], inputs[hidden] = -100, 4
    extra = {"global_attention_mask": pad([[1] + [0] * (len(row) - 1) for row in ids], 0)} if family == "longformer" else {}
    output = model(inputs, mask_of(ids), labels=labels, **extra)
    output.loss.backward()
    gradients = {key: parameter.grad for key, parameter in model.named_parameters()}
    write(folder, gradients | {"logits": output.logits[hidden]}, {"ids": ids, "loss": output.loss.item()})


def t5_results(model, tokenizer, longest):
    sources = [tokenizer.encode(f"summarize: {text}").ids for text in SOURCES]
    targets = [tokenizer.encode(text).ids for text in TARGETS]
    output = model(pad(sources, 0), mask_of(sources), labels=pad(targets, -100))
    output.loss.backward()
    searches = []
    for beams, penalty, no_repeat in [(1, 1, 0), (1, 1, 2), (3, 1, 0), (4, 2, 3)]:
        options = dict(num_beams=beams, no_repeat_ngram_size=no_repeat, max_new_tokens=longest, do_sample=False)
        options |= dict(length_penalty=float(penalty), early_stopping=False) if beams > 1 else {}
        written = [model.generate(torch.tensor([row]), **options)[0, 1:].tolist() for row in sources]
        decoding = {"beams": beams, "lengthPenalty": penalty, "noRepeat": no_repeat, "maxTokens": longest}
        searches.append({"decoding": decoding, "ids": [row[: row.index(1)] if 1 in row else row for row in written]})
    summary = {"texts": SOURCES, "sources": sources, "targets": targets, "loss": output.loss.item(), "searches": searches}
    return output.logits[mask_of(targets).bool()], summary


def tiny_t5(name, **kind):
    pieces = [*string.ascii_lowercase, *string.digits, *".,:▁"]
    vocabulary = [("<pad>", 0), ("</s>", 0), ("<unk>", 0), *((f"▁{word}", -2) for word in WORDS), *((p, -5) for p in pieces)]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=2))
    tokenizer.add_special_tokens(["<pad>", "</s>", "<unk>"])
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    tokenizer.decoder = decoders.Metaspace()
    torch.manual_seed(1)
    sizes = dict(d_model=24, d_kv=8, d_ff=32, num_heads=2, num_layers=3, num_decoder_layers=2, relative_attention_max_distance=40)
    config = hf.T5Config(vocab_size=len(vocabulary), decoder_start_token_id=0, **sizes, **kind)
    model = hf.AutoModelForSeq2SeqLM.from_config(config, attn_implementation="eager").eval()
    if kind:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight) * 0.2)
    shake(model, 0.15)
    folder = FIXTURES / name
    folder.mkdir(exist_ok=True)
    config.save_pretrained(folder)
    save_file({key: value.detach() for key, value in model.named_parameters()}, folder / "model.safetensors")
    tokenizer.save(str(folder / "tokenizer.json"))
    logits, summary = t5_results(model, tokenizer, 12)
    write(folder, {key: parameter.grad for key, parameter in model.named_parameters()} | {"logits": logits}, summary)


def pretrained_t5():
    """Too large to keep whole, so the 16 largest elements of each tensor stand for it."""
    name = "google-t5/t5-small"
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(name, attn_implementation="eager").eval()
    logits, summary = t5_results(model, Tokenizer.from_pretrained(name), 30)
    expected = {}
    for key, value in [("logits", logits.log_softmax(1).exp()), *((key, p.grad) for key, p in model.named_parameters())]:
        places = value.flatten().abs().topk(16).indices
        expected |= {key: value.flatten()[places], f"{key}.places": places}
    write(FIXTURES / "pretrained-t5", expected, summary)


def pretrained_minilm():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    batch = hf.AutoTokenizer.from_pretrained(name)(SOURCES, padding=True, return_tensors="pt")
    states = hf.AutoModel.from_pretrained(name).eval()(**batch).last_hidden_state
    vectors = torch.nn.functional.normalize((states * batch.attention_mask[..., None]).sum(1))
    write(FIXTURES / "pretrained-minilm", {"vectors": vectors}, {"texts": SOURCES})


for family in ["distilbert", "bert", "roberta", "longformer"]:
    masked(family)
tiny_t5("tiny-t5")
tiny_t5("tiny-t5-gated", feed_forward_proj="gated-gelu", tie_word_embeddings=False)
pretrained_t5()
pretrained_minilm()
