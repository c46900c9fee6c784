//! The recurrence and its gradient through time, on a CPU.

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Tensor};

use super::Direction;
use crate::storage::{values, with_values};

/// The recurrent weights, and their product with the state that they last heard.
struct Cell<'a> {
    width: usize,
    weight: &'a [f32],
    bias: &'a [f32],
    recalled: Vec<f32>,
}

impl<'a> Cell<'a> {
    fn new(weight: &'a [f32], bias: &'a [f32]) -> Self {
        Self {
            width: bias.len() / 3,
            weight,
            bias,
            recalled: bias.to_vec(),
        }
    }

    fn recall(&mut self, state: &[f32]) {
        self.recalled.copy_from_slice(self.bias);
        for (row, &value) in self.weight.chunks_exact(3 * self.width).zip(state) {
            add_scaled(&mut self.recalled, value, row);
        }
    }

    /// The reset gate, update gate and candidate of one unit.
    fn gates(&self, driven: &[f32], unit: usize) -> [f32; 3] {
        let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
        let [reset, update] =
            [unit, self.width + unit].map(|at| sigmoid(driven[at] + self.recalled[at]));
        let at = 2 * self.width + unit;
        [
            reset,
            update,
            2.0 * sigmoid(2.0 * (driven[at] + reset * self.recalled[at])) - 1.0,
        ]
    }
}

fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += factor * value);
}

impl CustomOp3 for Direction {
    fn name(&self) -> &'static str {
        "tonica-gru"
    }

    fn cpu_fwd(
        &self,
        driven: &CpuStorage,
        driven_layout: &Layout,
        weight: &CpuStorage,
        weight_layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (batch, steps, _) = driven_layout.shape().dims3()?;
        let mut cell = Cell::new(values(weight, weight_layout)?, values(bias, bias_layout)?);
        let driven = values(driven, driven_layout)?;
        let width = cell.width;
        let mut states = vec![0.0; batch * steps * width];
        for example in 0..batch {
            let mut state = vec![0.0; width];
            for row in self.order(steps).map(|step| example * steps + step) {
                cell.recall(&state);
                for (unit, value) in state.iter_mut().enumerate() {
                    let [_, update, candidate] = cell.gates(&driven[3 * width * row..], unit);
                    *value = candidate + update * (*value - candidate);
                }
                states[width * row..][..width].copy_from_slice(&state);
            }
        }
        Ok((CpuStorage::F32(states), (batch, steps, width).into()))
    }

    fn bwd(
        &self,
        driven: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        states: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let (batch, steps, _) = driven.dims3()?;
        let mut sums = [driven, weight, bias].map(|tensor| vec![0.0; tensor.elem_count()]);
        let tensors = [driven, weight, bias, states, &gradient.contiguous()?];
        with_values(tensors, |[driven, weight, bias, states, gradient]| {
            for example in 0..batch {
                let rows: Vec<usize> = self
                    .order(steps)
                    .map(|step| example * steps + step)
                    .collect();
                through_time(
                    Cell::new(weight, bias),
                    &rows,
                    [driven, states, gradient],
                    &mut sums,
                );
            }
        })?;
        let like = |values, tensor: &Tensor| {
            Tensor::from_vec(values, tensor.shape(), &Device::Cpu).map(Some)
        };
        let [to_driven, to_weight, to_bias] = sums;
        Ok((
            like(to_driven, driven)?,
            like(to_weight, weight)?,
            like(to_bias, bias)?,
        ))
    }
}

/// Adds the gradients of one sequence, whose `rows` are in the order that they were heard.
fn through_time(
    mut cell: Cell,
    rows: &[usize],
    [driven, states, gradient]: [&[f32]; 3],
    [to_driven, to_weight, to_bias]: &mut [Vec<f32>; 3],
) {
    let width = cell.width;
    let silence = vec![0.0; width];
    let mut to_state = vec![0.0; width];
    let mut to_recalled = vec![0.0; 3 * width];
    for (index, &row) in rows.iter().enumerate().rev() {
        let before = index
            .checked_sub(1)
            .map_or(&silence[..], |it| &states[width * rows[it]..][..width]);
        cell.recall(before);
        let to_driven = &mut to_driven[3 * width * row..][..3 * width];
        for unit in 0..width {
            let [reset, update, candidate] = cell.gates(&driven[3 * width * row..], unit);
            let total = to_state[unit] + gradient[width * row + unit];
            let to_candidate = total * (1.0 - update) * (1.0 - candidate * candidate);
            let to_reset = to_candidate * cell.recalled[2 * width + unit] * reset * (1.0 - reset);
            let to_update = total * (before[unit] - candidate) * update * (1.0 - update);
            for (gate, value) in [to_reset, to_update, to_candidate].into_iter().enumerate() {
                to_driven[gate * width + unit] = value;
                to_recalled[gate * width + unit] = if gate == 2 { value * reset } else { value };
            }
            to_state[unit] = total * update;
        }
        add_scaled(to_bias, 1.0, &to_recalled);
        let weights = cell
            .weight
            .chunks_exact(3 * width)
            .zip(to_weight.chunks_exact_mut(3 * width));
        for (unit, (weights, to_weights)) in weights.enumerate() {
            add_scaled(to_weights, before[unit], &to_recalled);
            to_state[unit] += ndarray::aview1(weights).dot(&ndarray::aview1(&to_recalled));
        }
    }
}
