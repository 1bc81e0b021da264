"""Makes the tiny backbones in test/fixtures and what transformers computes with them.

    python test/reference/encoders.py
"""
import json
import string
from pathlib import Path

import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

FIXTURES = Path(__file__).parent.parent / "fixtures"
WORDS = """the a an of to and in is for with by on at from that or as are be first second one each said wherein claim
claims method system device apparatus comprising includes including having configured based data signal unit circuit
layer surface member portion control power battery cell rotor blade network user memory processor sensor title year ipc
abstract""".split()
TEXTS = [
    "A rotor blade, wherein the first layer is 3 mm thick.",
    "The method of claim 1.",
    "",
    "Café-style résumé: a battery CELL (Li+) with a sensor and a control circuit for the power network.",
]
LABELS = [2, 0, 1, 1]
BERT = dict(hidden_size=16, intermediate_size=32, num_hidden_layers=2, num_attention_heads=2)


def word_pieces():
    characters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *characters, *WORDS]
    tokens = dict.fromkeys(tokens + [f"##{character}" for character in characters])
    tokenizer = Tokenizer(models.WordPiece({token: id for id, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.add_special_tokens(list(tokens)[:5])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.decoder = decoders.WordPiece()
    return tokenizer


def byte_pairs():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=special, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator([" ".join(WORDS)], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def make(name, tokenizer, config_class, **sizes):
    folder = FIXTURES / f"tiny-{name}"
    torch.manual_seed(0)
    config = config_class(vocab_size=tokenizer.get_vocab_size(), num_labels=3, **sizes)
    model = hf.AutoModelForSequenceClassification.from_config(config, attn_implementation="eager").eval()
    with torch.no_grad():
        # At their usual start biases are zero and attention is flat, which would hide mistakes in both.
        for key, parameter in model.named_parameters():
            if "position_embeddings" not in key:
                parameter.add_(torch.randn_like(parameter) * (0.2 if parameter.dim() > 1 else 0.05))
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))

    ids = [tokenizer.encode(text).ids for text in TEXTS]
    pad = lambda rows, value: torch.tensor([row + [value] * (max(map(len, ids)) - len(row)) for row in rows])
    mask = pad([[1] * len(row) for row in ids], 0)
    output = model(pad(ids, config.pad_token_id), mask, labels=torch.tensor(LABELS), output_hidden_states=True)
    output.loss.backward()
    expected = {key: parameter.grad for key, parameter in model.named_parameters()}
    expected |= {"logits": output.logits, "states": output.hidden_states[-1][mask.bool()]}
    save_file({key: value.detach() for key, value in expected.items()}, folder / "expected.safetensors")
    summary = {"texts": TEXTS, "ids": ids, "labels": LABELS, "loss": output.loss.item()}
    (folder / "expected.json").write_text(json.dumps(summary) + "\n")


def adamw():
    """Five steps with two groups, a changing rate and clipping. The loss is sum((a @ b) ** 2)."""
    a = torch.tensor([[0.5, -1.0], [2.0, 0.25]], requires_grad=True)
    b = torch.tensor([1.5, -0.75], requires_grad=True)
    optimizer = torch.optim.AdamW([dict(params=[a], lr=0.1, weight_decay=0.2), dict(params=[b], lr=0.01, weight_decay=0)])
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1 / (step + 1))
    norms = []
    for _ in range(5):
        ((a @ b) ** 2).sum().backward()
        norms.append(torch.nn.utils.clip_grad_norm_([a, b], 15).item())
        optimizer.step(), schedule.step(), optimizer.zero_grad()
    expected = {"a": a.flatten().tolist(), "b": b.tolist(), "norms": norms}
    (FIXTURES / "adamw.json").write_text(json.dumps(expected) + "\n")


def pretrained():
    """The real DistilBERT, for test/data. The loss is the mean of the first tokens' states times a fixed vector."""
    name = "distilbert/distilbert-base-uncased"
    model = hf.AutoModel.from_pretrained(name, attn_implementation="eager").eval()
    batch = hf.AutoTokenizer.from_pretrained(name)(TEXTS, padding=True, return_tensors="pt")
    first = model(batch.input_ids, batch.attention_mask).last_hidden_state[:, 0]
    (first * torch.arange(768).sin()).sum(1).mean().backward()
    expected = {"states": first.detach().contiguous()}
    for key, parameter in model.named_parameters():
        # Too large to keep whole, so each gradient's 16 largest elements stand for it.
        places = parameter.grad.flatten().abs().topk(16).indices
        expected |= {key: parameter.grad.flatten()[places], f"{key}.places": places}
    folder = FIXTURES / "pretrained-distilbert"
    folder.mkdir(exist_ok=True)
    save_file(expected, folder / "expected.safetensors")
    ids = [row[mask.bool()].tolist() for row, mask in zip(batch.input_ids, batch.attention_mask)]
    (folder / "expected.json").write_text(json.dumps({"texts": TEXTS, "ids": ids}) + "\n")


make("distilbert", word_pieces(), hf.DistilBertConfig, dim=16, hidden_dim=32, n_layers=2, n_heads=2)
make("bert", word_pieces(), hf.BertConfig, **BERT)
make("roberta", byte_pairs(), hf.RobertaConfig, max_position_embeddings=514, type_vocab_size=1, layer_norm_eps=1e-5, **BERT)
adamw()
pretrained()
