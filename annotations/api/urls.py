from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from annotations.api import files
from annotations.api.compare import comparisons, dev_sets, leaderboards
from annotations.api.diagnose import diagnoses, inputs, trials
from annotations.api.explore import explorations
from annotations.api.findings import handoff, reports
from annotations.api.imports import run_media, uploads
from annotations.api.labels import audits, corrections
from annotations.api.projects import projects, runs, trash
from annotations.api.sheets import categories, edits, opinions, presence, round_trip, rows, sheets

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("projects/", projects.Projects.as_view(), name="projects"),
    path("projects/<int:pk>/", projects.ProjectDetail.as_view(), name="project"),
    path("projects/<int:pk>/members/", projects.Members.as_view(), name="members"),
    path("projects/<int:pk>/invitations/", projects.Invitations.as_view(), name="invitations"),
    path("invitations/<int:pk>/", projects.InvitationDetail.as_view(), name="invitation"),
    path("projects/<int:pk>/categories/", categories.Categories.as_view(), name="categories"),
    path("projects/<int:pk>/runs/", uploads.Runs.as_view(), name="runs"),
    path("projects/<int:pk>/previews/", uploads.Previews.as_view(), name="previews"),
    path("sheets/<int:pk>/differences/", round_trip.EditedSheet.as_view(), name="differences"),
    path("categories/<int:pk>/", categories.CategoryDetail.as_view(), name="category"),
    path("categories/<int:pk>/merge/", categories.Merge.as_view(), name="merge"),
    path("categories/<int:pk>/split/", categories.SplitOff.as_view(), name="split"),
    path("deleted/", trash.Deleted.as_view(), name="deleted"),
    path("deleted/<int:pk>/", trash.DeletedDetail.as_view(), name="deleted-one"),
    path("jobs/<int:pk>/", runs.JobDetail.as_view(), name="job"),
    path("runs/<int:pk>/", runs.RunDetail.as_view(), name="run"),
    path("runs/<int:pk>/reveal/", runs.RevealTest.as_view(), name="reveal"),
    path("runs/<int:pk>/sheets/", sheets.Sheets.as_view(), name="sheets"),
    path("runs/<int:pk>/media/", run_media.RunMedia.as_view(), name="run-media"),
    path("runs/<int:pk>/export.<slug:suffix>", files.RunExport.as_view(), name="run-export"),
    path("sheets/<int:pk>/", sheets.SheetDetail.as_view(), name="sheet"),
    path("sheets/<int:pk>/rows/", rows.Rows.as_view(), name="rows"),
    path("sheets/<int:pk>/order/", rows.Order.as_view(), name="order"),
    path("sheets/<int:pk>/classes/", sheets.Classes.as_view(), name="classes"),
    path("sheets/<int:pk>/draw/", sheets.Draw.as_view(), name="draw"),
    path("sheets/<int:pk>/edits/", edits.Edits.as_view(), name="edits"),
    path("sheets/<int:pk>/changes/", edits.Changes.as_view(), name="changes"),
    path("sheets/<int:pk>/history/", edits.History.as_view(), name="history"),
    path("sheets/<int:pk>/presence/", presence.Present.as_view(), name="presence"),
    path("sheets/<int:pk>/opinions/", opinions.Opinions.as_view(), name="opinions"),
    path("sheets/<int:pk>/references/", rows.References.as_view(), name="references"),
    path("sheets/<int:pk>/report/", reports.SheetReport.as_view(), name="report"),
    path("sheets/<int:pk>/media/", files.Media.as_view(), name="media"),
    path("sheets/<int:pk>/export.<slug:suffix>", files.SheetExport.as_view(), name="export"),
    path("sheets/<int:pk>/what-if/", handoff.WhatIf.as_view(), name="what-if"),
    path("sheets/<int:pk>/report.<slug:suffix>", handoff.Handoff.as_view(), name="handoff"),
    path("sheets/<int:pk>/sign-off/", handoff.SignOff.as_view(), name="sign-off"),
    path("projects/<int:pk>/corrections/", corrections.Corrections.as_view(), name="corrections"),
    path("projects/<int:pk>/patch.<slug:suffix>", corrections.Patch.as_view(), name="patch"),
    path("corrections/<int:pk>/", corrections.CorrectionDetail.as_view(), name="correction"),
    path("runs/<int:pk>/audits/", audits.Audits.as_view(), name="audits"),
    path("audits/<int:pk>/", audits.AuditDetail.as_view(), name="audit"),
    path("audits/<int:pk>/items/", audits.Items.as_view(), name="audit-items"),
    path("audits/<int:pk>/media/", audits.Media.as_view(), name="audit-media"),
    path("audits/<int:pk>/patch.<slug:suffix>", audits.Patch.as_view(), name="audit-patch"),
    path("runs/<int:pk>/compare/<int:other>/", comparisons.Comparison.as_view(), name="compare"),
    path("runs/<int:pk>/figures/", leaderboards.Figures.as_view(), name="figures"),
    path("projects/<int:pk>/objective/", leaderboards.Objective.as_view(), name="objective"),
    path("projects/<int:pk>/leaderboard/", leaderboards.Leaderboard.as_view(), name="leaderboard"),
    path("runs/<int:pk>/dev-set/", dev_sets.DevSet.as_view(), name="dev-set"),
    path("projects/<int:pk>/eyeball/", dev_sets.Eyeball.as_view(), name="eyeball"),
    path("runs/<int:pk>/diagnosis/", diagnoses.Diagnosis.as_view(), name="diagnosis"),
    path("projects/<int:pk>/expectations/", inputs.Expectations.as_view(), name="expectations"),
    path("projects/<int:pk>/pipeline/", inputs.Pipeline.as_view(), name="pipeline"),
    path("runs/<int:pk>/errors/", inputs.TypedErrors.as_view(), name="typed-errors"),
    path("runs/<int:pk>/curve/", inputs.Curve.as_view(), name="curve"),
    path("runs/<int:pk>/trials/", trials.Trials.as_view(), name="trials"),
    path("trials/<int:pk>/", trials.TrialDetail.as_view(), name="trial"),
    path("trials/<int:pk>/items/", trials.Items.as_view(), name="trial-items"),
    path("trials/<int:pk>/media/", trials.Media.as_view(), name="trial-media"),
    path("runs/<int:pk>/slices/", explorations.Slices.as_view(), name="slices"),
    path("runs/<int:pk>/confusions/", explorations.Confusions.as_view(), name="confusions"),
    path("sheets/<int:pk>/proposals/", explorations.Proposals.as_view(), name="proposals"),
]
