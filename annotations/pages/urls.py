from django.contrib.auth.views import LogoutView
from django.urls import path

from annotations.pages.accounts import account, admin, passwords, signing_in
from annotations.pages.compare import comparisons, dev_sets, leaderboards
from annotations.pages.diagnose import diagnoses, inputs, trials
from annotations.pages.explore import explorations
from annotations.pages.findings import findings
from annotations.pages.labels import labels
from annotations.pages.operations import health
from annotations.pages.projects import dashboard, projects, runs, team
from annotations.pages.sheets import opinions, sheets

urlpatterns = [
    path("", projects.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", signing_in.by_password, name="sign-in"),
    path("sign-in/<slug:secret>/", signing_in.by_link, name="sign-in-link"),
    path("readyz", health.readyz, name="readyz"),
    path("forgot/", passwords.forgot, name="forgot-password"),
    path("reset/<slug:uidb64>/<slug:token>/", passwords.reset, name="reset-password"),
    path("projects/<int:pk>/team/reset/", passwords.link_for_member, name="reset-link"),
    path("deleted/<int:pk>/", projects.restore_or_purge, name="decide-deleted"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<slug:secret>/", signing_in.join, name="join"),
    path("account/", account.account, name="account"),
    path("account/name/", account.rename, name="rename-account"),
    path("account/password/", account.set_password, name="set-password"),
    path("account/tokens/", account.create_token, name="create-token"),
    path("account/tokens/<slug:key>/revoke/", account.revoke_token, name="revoke-token"),
    path("projects/", projects.create, name="create-project"),
    path("projects/<int:pk>/", projects.overview, name="project"),
    path("projects/<int:pk>/import/", projects.import_page, name="import"),
    path("imports/<int:pk>/dismiss/", projects.dismiss_import, name="dismiss-import"),
    path("sheets/<int:pk>/allow-media/", projects.allow_origins, name="allow-origins"),
    path("projects/<int:pk>/name/", projects.rename, name="rename-project"),
    path("projects/<int:pk>/delete/", projects.delete, name="delete-project"),
    path("projects/<int:pk>/team/", team.team, name="team"),
    path("projects/<int:pk>/team/invite/", team.invite, name="invite"),
    path("invitations/<int:pk>/cancel/", team.cancel_invitation, name="cancel-invitation"),
    path("projects/<int:pk>/team/member/", team.change_member, name="change-member"),
    path("runs/<int:pk>/", runs.summary, name="run"),
    path("runs/<int:pk>/sheet/", runs.open_run, name="open-run"),
    path("runs/<int:pk>/reveal/", runs.reveal, name="reveal"),
    path("runs/<int:pk>/dev-size/", runs.set_dev_size, name="dev-size"),
    path("runs/<int:pk>/rename/", runs.rename, name="rename-run"),
    path("runs/<int:pk>/delete/", runs.delete, name="delete-run"),
    path("sheets/<int:pk>/", sheets.sheet_page, name="sheet"),
    path("sheets/<int:pk>/findings/", findings.findings, name="findings"),
    path("sheets/<int:pk>/opinions/", opinions.overview, name="opinions"),
    path("sheets/<int:pk>/opinions/ask/", opinions.ask, name="ask-opinions"),
    path("sheets/<int:pk>/controls/", findings.open_controls, name="open-controls"),
    path("sheets/<int:pk>/review/", dashboard.dashboard, name="review"),
    path("sheets/<int:pk>/review/decide/", dashboard.decide, name="sign-off"),
    path("sheets/<int:pk>/labels/", labels.overview, name="labels"),
    path("sheets/<int:pk>/labels/decide/", labels.decide, name="decide-labels"),
    path("runs/<int:pk>/audits/", labels.open_audit, name="open-audit"),
    path("audits/<int:pk>/", labels.audit_page, name="audit"),
    path("audits/<int:pk>/apply/", labels.apply_audit, name="apply-audit"),
    path("runs/<int:pk>/compare/", comparisons.compare, name="compare"),
    path("runs/<int:pk>/figures/", leaderboards.set_custom_metrics, name="set-figures"),
    path("projects/<int:pk>/leaderboard/", leaderboards.leaderboard, name="leaderboard"),
    path("projects/<int:pk>/objective/", leaderboards.set_objective, name="set-objective"),
    path("runs/<int:pk>/dev-set/", dev_sets.dev_set, name="dev-set"),
    path("runs/<int:pk>/eyeball/", dev_sets.grow_eyeball, name="grow-eyeball"),
    path("runs/<int:pk>/diagnose/", diagnoses.diagnose, name="diagnose"),
    path("runs/<int:pk>/diagnose/inputs/", inputs.inputs, name="diagnosis-inputs"),
    path("runs/<int:pk>/diagnose/sheet/", diagnoses.open_split_sheet, name="open-split-sheet"),
    path("runs/<int:pk>/trials/", trials.open_trial, name="open-trial"),
    path("trials/<int:pk>/", trials.label, name="trial"),
    path("trials/<int:pk>/delete/", trials.delete, name="delete-trial"),
    path("runs/<int:pk>/explore/", explorations.explore, name="explore"),
    path("sheets/<int:pk>/suggestions/", explorations.answer, name="answer-suggestion"),
    path("staff/", admin.site.urls),
]
