"""Makes test/fixtures/tiny-longformer and what transformers computes with it. Run encoders.py first.

    python test/reference/longformer.py
"""
import json
import shutil
from pathlib import Path

import torch
import transformers as hf
from safetensors.torch import save_file

FIXTURES = Path(__file__).parent.parent / "fixtures"
FOLDER = FIXTURES / "tiny-longformer"
# Against reaches of 4 and 8: within both, on and beside a block's edge, and several blocks long.
LENGTHS = [2, 5, 6, 9, 10, 16, 17, 43]

torch.manual_seed(0)
config = hf.LongformerConfig(
    vocab_size=json.loads((FIXTURES / "tiny-roberta/config.json").read_text())["vocab_size"],
    hidden_size=16,
    intermediate_size=32,
    num_hidden_layers=3,
    num_attention_heads=2,
    attention_window=[8, 16, 8],
    max_position_embeddings=514,
    type_vocab_size=1,
    layer_norm_eps=1e-5,
    num_labels=3,
)
model = hf.LongformerForSequenceClassification(config).eval()
with torch.no_grad():
    # At their usual start biases are zero and attention is flat, which would hide mistakes in both.
    for parameter in model.parameters():
        parameter.add_(torch.randn_like(parameter) * (0.2 if parameter.dim() > 1 else 0.05))
model.save_pretrained(FOLDER)
shutil.copy(FIXTURES / "tiny-roberta/tokenizer.json", FOLDER)

ids = [[0, *torch.randint(5, config.vocab_size, [length - 2]).tolist(), 2] for length in LENGTHS]
labels = [row % 3 for row in range(len(ids))]
padded = torch.tensor([row + [config.pad_token_id] * (max(LENGTHS) - len(row)) for row in ids])
mask = padded != config.pad_token_id
output = model(padded, mask.long(), labels=torch.tensor(labels), output_hidden_states=True)
output.loss.backward()
expected = {key: parameter.grad for key, parameter in model.named_parameters()}
expected |= {"logits": output.logits, "states": output.hidden_states[-1][mask]}
save_file({key: value.detach() for key, value in expected.items()}, FOLDER / "expected.safetensors")
(FOLDER / "expected.json").write_text(json.dumps({"ids": ids, "labels": labels, "loss": output.loss.item()}) + "\n")
