"""Backpropagation through convolution and pooling, against PyTorch's autograd."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnsim.core.data.samples import Data
from nnsim.core.training.trainer import next_step
from tests.convolutional import CASES, Filters, Pool, document_of

pytestmark = pytest.mark.torch

SHAPES = CASES | {
    "digits": (
        (1, 28, 28),
        *(Filters(8, (5, 5)), Pool("max", 2), Filters(16, (5, 5)), Pool("max", 2)),
        (10, "softmax"),
    ),
    "pooled twice, overlapping": (
        (2, 7, 7),
        *(Filters(2, (2, 2), 1, 2, "leaky_relu"), Pool("max", 3, 1), Pool("max", 3, 2)),
        (2, "identity"),
    ),
}


def in_torch(shape, *plans):
    """Built from the plans alone, with PyTorch's own layers. Also, those that have weights."""
    import torch
    from torch import nn

    f = {
        **{"relu": nn.ReLU, "leaky_relu": nn.LeakyReLU, "tanh": nn.Tanh, "sigmoid": nn.Sigmoid},
        **{"identity": nn.Identity, "softmax": lambda: nn.Softmax(1)},
    }
    model, weighted = nn.Sequential(nn.Unflatten(1, shape)), []
    for plan in plans:
        if isinstance(plan, Pool):
            model.append(
                {"max": nn.MaxPool2d, "mean": nn.AvgPool2d}[plan.method](plan.size, plan.stride)
            )
        elif isinstance(plan, Filters):
            weighted.append(nn.LazyConv2d(plan.filters, plan.size, plan.stride, plan.padding))
            model.extend([weighted[-1], f[plan.activation]()])
        else:
            weighted.append(nn.LazyLinear(plan[0]))
            model.extend([nn.Flatten(), weighted[-1], f[plan[1]]()])
    model.append(nn.Flatten())(torch.zeros(1, np.prod(shape)))
    return model.double(), weighted


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("case", SHAPES)
def test_every_gradient_agrees(case, ties):
    """With ties, pixels are 0 or 1 and weights are halves, so that many a maximum is shared."""
    import torch

    doc = document_of(*SHAPES[case], batch_size=6, loss="half_squared", reduce="sum")
    network, x, y = doc.network, doc.data.inputs, doc.data.targets
    flat = network.flat() / (8 if case == "digits" else 1)
    if ties:
        flat, x = (
            np.round(flat * 16) / 16 if case == "digits" else np.round(flat * 2) / 2,
            (x > 0.5) * 1.0,
        )
    state = replace(doc.state, network=network.with_flat(flat), data=Data(x, y))
    model, weighted = in_torch(*SHAPES[case])
    matrices = [matrix for matrix in state.network.matrices if matrix.size]
    for module, matrix in zip(weighted, matrices, strict=True):
        module.weight.data = torch.tensor(matrix[:, :-1]).reshape(module.weight.shape)
        module.bias.data = torch.tensor(matrix[:, -1])

    ((model(torch.tensor(x)) - torch.tensor(y)) ** 2 / 2).sum().backward()

    ours = [gradient for gradient in next_step(state).gradients if gradient.size]
    for module, gradient in zip(weighted, ours, strict=True):
        theirs = np.column_stack([module.weight.grad.flatten(1), module.bias.grad])
        assert np.abs(theirs).max() > 1e-6
        assert_allclose(gradient, theirs, rtol=0, atol=1e-10)
