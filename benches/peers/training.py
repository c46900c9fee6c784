"""One step of training OM2: forward, loss, backward and an SGD update, on 8 clips of 151 x 144."""

import tempfile

import numpy as np
import torch
from timing import NO_SAMPLES, Timer, header, python, race, run, rust
from torch import nn

BATCH, FRAMES, BINS = 8, 151, 144


def step() -> None:
    torch.set_num_threads(1)
    header("Training step, ms", "tonica", "PyTorch", "PyTorch, channels last", "Ratio")
    features = np.random.default_rng(0).standard_normal((BATCH, 1, FRAMES, BINS), np.float32)

    def timer(layout: torch.memory_format) -> Timer:
        convs = [nn.Conv2d(8 if layer else 1, 8, 5, padding=2) for layer in range(5)] + [
            nn.Conv2d(8, 48, (1, BINS))
        ]
        layers = [layer for conv in convs for layer in (conv, nn.ELU())]
        model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(48, 24))
        assert sum(weight.numel() for weight in model.parameters()) == 63_160
        for conv in convs:
            conv.weight.data = conv.weight.data.contiguous(memory_format=layout)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9, weight_decay=0.0001)
        batch = torch.from_numpy(features).contiguous(memory_format=layout)

        def update() -> None:
            optimizer.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(model(batch), torch.arange(BATCH)))
            optimizer.step()

        return python(update)

    with tempfile.TemporaryDirectory() as folder:
        run("synth", "-o", folder, "--count", 2, "--seconds", 31)
        with rust(NO_SAMPLES, 0, "om2-step", folder) as ours:
            race("OM2, batch of 8", ours, timer(torch.contiguous_format), timer(torch.channels_last))
