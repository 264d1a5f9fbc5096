"""Say which stage of a pipeline is most at fault, or whether the search or its scoring is."""

from annotations.results.findings import GroupConclusion, GroupReport, ReportContent
from annotations.wording.numbers import listed, share

TITLES = {"stage": "Which stage is at fault?", "search": "The search, or what it searches for?"}


def group_conclusions(report: ReportContent) -> list[GroupConclusion]:
    return [
        GroupConclusion(**vars(group), title=TITLES[group.group], answer=most_at_fault(group))
        for group in report.groups
    ]


def most_at_fault(group: GroupReport) -> str:
    if not group.sample:
        return "There is no sample of errors to put down to a part."
    if group.provisional or not group.lead:
        left = group.sample - group.reviewed
        lacking = "a stage" if group.group == "stage" else "a choice of search or scoring"
        return (
            f"{left:,} of the {group.sample:,} sampled errors still need{'s' * (left == 1)} "
            f"{lacking}. Choose one for each in the sheet, to learn which is most at fault."
        )
    first, *others = group.categories
    runner_up = others[0].share if others else None
    leads_by_rule = first.by_rule and first.share and runner_up and first.share.low > runner_up.high
    if leads_by_rule or group.lead.contenders == [first.id]:
        return f"“{first.name}” is at fault for {share(first.share)} of the errors."
    tied = [first, *(category for category in others if category.id in group.lead.contenders)]
    return f"{listed([f'“{category.name}”' for category in tied])} are too close to call."
