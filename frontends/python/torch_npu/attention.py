"""The vendor's attention operators, in plain PyTorch."""
from __future__ import annotations

from typing import Any

import torch

from .operators import Tensor, refuse

_UNLIMITED = 2**31 - 1


def _heads_first(x: Tensor, layout: str, head_size: int) -> Tensor:
    """To BNSD, in f32."""
    x = x.float() if "N" in layout else x.float().unflatten(-1, (-1, head_size))
    return x.permute([layout.replace("H", "ND").index(axis) for axis in "BNSD"])


def _hidden(mode: int, mask: Tensor, scores: Tensor, before: int, after: int) -> Tensor:
    """Which keys each query may not see. Modes 2 to 4 take no more from the mask than its being
    there: 2 is causal from the top left, 3 from the bottom right, and 4 a band about that."""
    rows, columns = scores.shape[-2:]
    ahead = (torch.arange(columns, device=scores.device)
             - torch.arange(rows, device=scores.device)[:, None])
    if mode in (3, 4):
        ahead = ahead - (columns - rows)
    if mode in (2, 3):
        return ahead > 0
    outside = (ahead > after) | (ahead < -before)
    return outside if mode == 4 else mask.bool() if mode == 1 else mask.bool() | outside


def npu_fusion_attention(query: Tensor, key: Tensor, value: Tensor, head_num: int,
                         input_layout: str, pse: Tensor = None, padding_mask: Tensor = None,
                         atten_mask: Tensor = None, scale: float = 1.0, keep_prob: float = 1.0,
                         pre_tockens: int = _UNLIMITED, next_tockens: int = _UNLIMITED,
                         inner_precise: int = 0, sparse_mode: int = 0,
                         **others: Any) -> tuple[Any, ...]:
    """The output, each row's maximum and sum eight times over, and four results of dropout."""
    refuse("npu_fusion_attention", input_layout=input_layout not in ("BNSD", "BSND", "BSH", "SBH"),
           pse=pse is not None, padding_mask=padding_mask is not None, keep_prob=keep_prob != 1,
           sparse_mode=sparse_mode > 4,
           **{name: torch.is_tensor(given) or bool(given) for name, given in others.items()})
    size = query.shape[-1] // head_num
    q, k, v = (_heads_first(x, input_layout, size) for x in (query, key, value))
    k, v = (x.repeat_interleave(head_num // x.shape[1], 1) for x in (k, v))
    scores = q @ k.transpose(-1, -2) * scale
    if atten_mask is not None:
        hidden = _hidden(sparse_mode, atten_mask, scores, pre_tockens, next_tockens)
        scores = scores.masked_fill(hidden, torch.finfo(torch.float32).min)
    most = scores.amax(-1, keepdim=True)
    weights = (scores - most).exp()
    total = weights.sum(-1, keepdim=True)
    out = weights @ v / total
    out = out.permute(["BNSD".index(axis) for axis in input_layout.replace("H", "ND")])
    out = (out if "N" in input_layout else out.flatten(-2)).contiguous().to(query.dtype)
    return out, most.repeat(1, 1, 1, 8), total.repeat(1, 1, 1, 8), out.new_zeros(0), 0, 0, 0


def _attend_to_chosen(q: Tensor, k: Tensor, v: Tensor, chosen: Tensor, scale: float) -> Tensor:
    """One token's heads, on the keys of the one head that they share."""
    return (q.float() @ k[chosen, 0].float().T * scale).softmax(-1) @ v[chosen, 0].float()


def npu_sparse_flash_attention(query: Tensor, key: Tensor, value: Tensor, sparse_indices: Tensor,
                               scale_value: float, *, block_table: Tensor = None,
                               actual_seq_lengths_query: Tensor = None,
                               actual_seq_lengths_kv: Tensor = None, query_rope: Tensor = None,
                               key_rope: Tensor = None, sparse_block_size: int = 1,
                               layout_query: str = "BSND", layout_kv: str = "BSND",
                               sparse_mode: int = 3, attention_mode: int = 0,
                               return_softmax_lse: bool = False) -> tuple[Tensor, ...]:
    """Each query sees only the keys that its indices name; mode 3 is causal from the bottom right.
    The two last results, which would be statistics of the softmax, are empty."""
    refuse("npu_sparse_flash_attention", layout_query=layout_query not in ("BSND", "TND"),
           layout_kv=layout_kv not in ("BSND", "PA_BSND"), sparse_mode=sparse_mode not in (0, 3),
           sparse_block_size=sparse_block_size != 1, key=key.shape[-2] != 1,
           return_softmax_lse=return_softmax_lse)
    if query_rope is not None:
        query, key = torch.cat([query, query_rope], -1), torch.cat([key, key_rope], -1)
    if layout_kv == "PA_BSND":
        key, value = (x[block_table.long()].flatten(1, 2) for x in (key, value))
    out = query.new_zeros(*query.shape[:-1], value.shape[-1])
    lengths = [query.shape[1]] * len(key) if actual_seq_lengths_query is None else (
        actual_seq_lengths_query.tolist())
    for batch, end in enumerate(lengths):
        start = lengths[batch - 1] if layout_query == "TND" and batch else 0
        keys = key.shape[1] if actual_seq_lengths_kv is None else int(actual_seq_lengths_kv[batch])
        for token in range(start, end):
            at = (token,) if layout_query == "TND" else (batch, token)
            limit = keys - (end - 1 - token) if sparse_mode == 3 else keys
            chosen = sparse_indices[at][0].long()
            chosen = chosen[(chosen >= 0) & (chosen < limit)]
            out[at] = _attend_to_chosen(query[at], key[batch], value[batch], chosen, scale_value)
    return out, out.new_zeros(0), out.new_zeros(0)
