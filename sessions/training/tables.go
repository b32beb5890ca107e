package training

import (
	"slices"

	"handeye/model/features"
	"handeye/protocol"
	"handeye/units"
)

// place names a subnetwork in every table.
type place struct {
	Window   int                `column:"window_ms"`
	Distance units.Milliseconds `column:"distance_ms" decimals:"1"`
}

func (r *result) place(subnetwork int) place {
	return place{milliseconds(r.Frames), units.InMilliseconds(features.Distance(subnetwork))}
}

type errorRow struct {
	place
	Predictor string  `column:"predictor"`
	Throws    int     `column:"throws"`
	MSE       float64 `column:"mse_z" decimals:"6"`
	SD        float64 `column:"mse_sd_z" decimals:"6"`
	Gaze      float64 `column:"gaze_rmse_deg" decimals:"4"`
	Azimuth   float64 `column:"gaze_azimuth_rmse_deg" decimals:"4"`
	Elevation float64 `column:"gaze_elevation_rmse_deg" decimals:"4"`
	Paddle    float64 `column:"paddle_rmse_cm" decimals:"4"`
	X         float64 `column:"paddle_x_rmse_cm" decimals:"4"`
	Y         float64 `column:"paddle_y_rmse_cm" decimals:"4"`
	Z         float64 `column:"paddle_z_rmse_cm" decimals:"4"`
	Roll      float64 `column:"paddle_roll_rmse_deg" decimals:"4"`
	Pitch     float64 `column:"paddle_pitch_rmse_deg" decimals:"4"`
	Yaw       float64 `column:"paddle_yaw_rmse_deg" decimals:"4"`
}

type subnetworkRow struct {
	place
	Epochs         int     `column:"epochs"`
	BestEpoch      int     `column:"best_epoch"`
	TrainingLoss   float64 `column:"training_loss" decimals:"6"`
	ValidationLoss float64 `column:"validation_loss" decimals:"6"`
	Penalty        float64 `column:"regression_penalty" decimals:"6"`
}

type ablationRow struct {
	place
	Input    string  `column:"removed_input"`
	Output   string  `column:"output"`
	Increase float64 `column:"rmse_increase" decimals:"6"`
	Scaled   float64 `column:"scaled" decimals:"4"`
}

type throwRow struct {
	Participant string `column:"participant"`
	Source      string `column:"source"`
	Trial       string `column:"trial"`
	Part        string `column:"part"`
	LeftOut     string `column:"left_out"`
}

func (j *job) tables(results []*result) []protocol.Table {
	var errors, subnetworks, ablations, throws []any
	for _, r := range results {
		for predictor, all := range r.errors {
			for d, e := range all {
				errors = append(errors, errorRow{
					r.place(d), predictorName(predictor), r.tested, e.MSE, e.SD, e.GazeDegrees, e.RMSE[features.GazeAzimuth], e.RMSE[features.GazeElevation],
					e.PaddleCM, 100 * e.RMSE[features.PaddleX], 100 * e.RMSE[features.PaddleY], 100 * e.RMSE[features.PaddleZ],
					e.RMSE[features.PaddleRoll], e.RMSE[features.PaddlePitch], e.RMSE[features.PaddleYaw],
				})
			}
		}
		for d, p := range r.progress {
			subnetworks = append(subnetworks, subnetworkRow{r.place(d), p.Epochs, p.BestEpoch, p.TrainingLoss, p.ValidationLoss, r.penalties[d]})
		}
		for _, a := range r.ablations {
			for i, input := range r.Inputs {
				for o, output := range r.Outputs {
					ablations = append(ablations, ablationRow{r.place(a.Subnetwork), features.Name(input), features.Name(output), a.Increase[i][o], a.Scaled[i][o]})
				}
			}
		}
	}
	for i, t := range j.study.Throws {
		// A throw of the other kind would be marked wrongly here.
		if t.Simulated == j.study.Simulated {
			throws = append(throws, throwRow{t.Participant, t.Source, t.Trial, j.parts[i], t.LeftOut})
		}
	}
	return []protocol.Table{tableOf("errors", errors), tableOf("subnetworks", subnetworks), tableOf("ablation", ablations), tableOf("throws", throws)}
}

func tableOf(name string, rows []any) protocol.Table {
	return protocol.Table{Name: name, Columns: protocol.Columns(rows[0]), Rows: slices.Values(rows)}
}
