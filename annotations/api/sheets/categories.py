from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.actions.explore.suggestions import create_rule_category
from annotations.actions.sheets import categories, merging
from annotations.api.base import Paging, View
from annotations.api.shapes import Shape, Text, TypedNumber, list_of, shape_of
from annotations.errors import Refused
from annotations.models import Category, Role
from annotations.queries.sheets.categories import describe_category, project_categories
from annotations.queries.sheets.conditions import OPS
from annotations.queries.sheets.merging import merge_preview
from annotations.stats.sheets.merging import MergeCounts, MergePreview


class CategoryShape(Shape):
    id = serializers.IntegerField(read_only=True)
    name = Text()
    definition = Text(required=False, max_length=2000)
    idea = Text(required=False, max_length=2000, help_text="An idea for a fix")
    effort_days = TypedNumber(required=False, allow_null=True, min_value=0.01, max_value=10_000)
    colour = serializers.ChoiceField(Category.COLOURS, required=False)
    archived = serializers.BooleanField(required=False)
    group = Text(read_only=True, help_text="stage or search: an error has one of a group")
    rule = serializers.DictField(read_only=True, allow_null=True)


class ConditionShape(Shape):
    column = Text(max_length=300)
    op = serializers.ChoiceField(list(OPS))
    value = serializers.JSONField(
        allow_null=True, help_text="A text, a number, an ISO date, or null for an empty cell"
    )


class NewCategory(CategoryShape):
    conditions = ConditionShape(many=True, required=False, help_text="Makes it a rule")


class CategoriesQuery(Paging):
    archived = serializers.BooleanField(required=False, help_text="List the archived ones instead")


class MergeInto(Shape):
    into = serializers.IntegerField(min_value=0, max_value=2**62)
    widened = serializers.BooleanField(
        default=False, help_text="The two differ, so a row needs to be checked for both"
    )


class MergeQuery(Shape):
    into = serializers.IntegerField(min_value=0, max_value=2**62)
    sheet = serializers.IntegerField(min_value=0, max_value=2**62)


shape_of(MergeCounts, "MergeCounts")


class Part(Shape):
    name = Text()
    sheet = serializers.IntegerField(min_value=0, max_value=2**62)
    examples = serializers.ListField(child=Text(), min_length=1, max_length=10_000)


class Categories(View):
    @extend_schema(parameters=[CategoriesQuery], responses=list_of(CategoryShape))
    def get(self, request: Request, pk: int) -> Response:
        project = access.get_project(self.user, pk, Role.VIEWER)
        archived = self.query(CategoriesQuery).get("archived", False)
        return self.page(project_categories(project.id, archived))

    @extend_schema(request=NewCategory, responses={201: CategoryShape})
    def post(self, request: Request, pk: int) -> Response:
        project = access.get_project(self.user, pk, Role.ANNOTATOR)
        body = self.body(NewCategory)
        create = create_rule_category if "conditions" in body else categories.create_category
        return Response(describe_category(create(project, self.user, **body)), 201)


class CategoryDetail(View):
    @extend_schema(request=CategoryShape, responses=CategoryShape)
    def patch(self, request: Request, pk: int) -> Response:
        category = access.get_category(self.user, pk, Role.ANNOTATOR)
        body = self.body(CategoryShape, partial=True)
        if "conditions" in request.data:
            raise Refused(
                "A category's conditions cannot be changed. Archive it, and POST one with another "
                f"name and the new conditions to projects/{category.project_id}/categories/."
            )
        categories.update_category(category, self.user, **body)
        return Response(describe_category(category))


class Merge(View):
    @extend_schema(parameters=[MergeQuery], responses=shape_of(MergePreview, "MergePreview"))
    def get(self, request: Request, pk: int) -> Response:
        """The other category's counts on a sheet: now, and after each kind of merge."""
        source = access.get_category(self.user, pk, Role.VIEWER)
        query = self.query(MergeQuery, partial=False)
        target = access.get_category(self.user, query["into"], Role.VIEWER)
        sheet = access.get_sheet(self.user, query["sheet"], Role.VIEWER)
        return Response(merge_preview(source, target, sheet, self.user))

    @extend_schema(request=MergeInto, responses=CategoryShape)
    def post(self, request: Request, pk: int) -> Response:
        """Give this category's tags to another, on every sheet of the project."""
        source = access.get_category(self.user, pk, Role.ANNOTATOR)
        body = self.body(MergeInto)
        target = access.get_category(self.user, body["into"], Role.ANNOTATOR)
        merging.merge_categories(source, target, self.user, body["widened"])
        return Response(describe_category(target))


class SplitOff(View):
    @extend_schema(request=Part, responses={201: CategoryShape})
    def post(self, request: Request, pk: int) -> Response:
        """Move some of this category's tags on a sheet to a new category."""
        source = access.get_category(self.user, pk, Role.ANNOTATOR)
        body = self.body(Part)
        sheet = access.get_sheet(self.user, body["sheet"], Role.ANNOTATOR)
        part = merging.split_category(source, self.user, body["name"], sheet, body["examples"])
        return Response(describe_category(part), 201)
